/* Runs a program as a child process, transparently: our own parent gets the program's exit status, and its
 * signals reach the program. */
#pragma once

#include "base/error.h"

/* Runs a command line, found on PATH, to its end, and passes on the signals that are sent meanwhile. The
 * program starts with this process's signal mask and dispositions, and is killed if this process is. `status`
 * is as waitpid gives it. False if it cannot be started. */
bool supervise_run(char *const *words, int *status, tw_error *error);

/* The program's exit status. If a signal ended it, this process dies of the same one instead. */
int supervise_pass_on(int status);
