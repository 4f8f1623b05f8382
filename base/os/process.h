/* What the two executables, tilewave and tilewave-compiler, do around a subcommand. */
#pragma once

/* Makes a write past `ulimit -f` an error instead of a fatal signal, and lets us wait for our children even
 * if our parent ignored SIGCHLD, which makes the kernel discard their exit statuses. */
void process_set_signals(void);

/* Flushes standard output. Returns `status`, or STATUS_BAD_INPUT with a message if results were lost. */
int process_finish(int status);
