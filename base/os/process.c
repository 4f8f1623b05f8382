#include "cli/process.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>

#include "cli/options.h"

void process_set_signals(void)
{
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
}

int process_finish(int status)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    fprintf(stderr, "tilewave: cannot write to standard output: %s\n", strerror(errno));
    return STATUS_BAD_INPUT;
}
