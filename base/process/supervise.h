/* Runs another program as a child process, which does not outlive this one. */
#pragma once

#include "base/error.h"

/* Runs a command line, found on PATH, to its end, and passes on the signals that are sent meanwhile. The
 * program starts with this process's signal mask and dispositions, and is killed if this process is. `status`
 * is as waitpid gives it. False if it cannot be started. */
bool supervise_run(char *const *words, int *status, tw_error *error);

/* The program's exit status. If a signal ended it, this process dies of the same one instead. */
int supervise_pass_on(int status);

typedef struct supervise_limits {
    const char *folder; /* that it runs in */
    const char *log;    /* the file that gets its output and its messages */
    double seconds;
    const char *last_file; /* it is stopped once this exists; or NULL */
} supervise_limits;

/* Runs a program apart from the terminal, with no input, and afterwards kills all that it has left in its
 * process group. False unless it exits with status 0, or is stopped, in time. */
bool supervise_run_limited(char *const *words, const supervise_limits *limits, tw_error *error);
