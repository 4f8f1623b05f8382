/* What the two executables, tilewave and tilewave-compiler, do around a subcommand: signals, error
 * messages and the exit status. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/* The exit status of every subcommand. */
enum {
    STATUS_DONE = 0,
    STATUS_DIFFERENT = 1, /* images differ, a test failed, or there are findings */
    STATUS_BAD_INPUT = 2
};

/* Makes a write past `ulimit -f` an error instead of a fatal signal, and lets us wait for our children even
 * if our parent ignored SIGCHLD, which makes the kernel discard their exit statuses. */
void process_set_signals(void);

/* Flushes standard output. Returns `status`, or STATUS_BAD_INPUT with a message if results were lost. */
int process_finish(int status);

/* Prints the message on standard error, and returns STATUS_BAD_INPUT. */
int process_fail(const tw_error *error);
/* Calls `work` with an arena that has `on_failure` set, and returns its exit status. If the arena runs out
 * of memory, this prints a message and returns STATUS_BAD_INPUT. */
int process_run_with_arena(int (*work)(void *context, arena *a), void *context);
