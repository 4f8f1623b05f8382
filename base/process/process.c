/* Sets the signal dispositions, checks standard output at exit, and catches an arena's longjmp on behalf
 * of a whole subcommand. */
#include "base/process/process.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>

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

int process_fail(const tw_error *error)
{
    fprintf(stderr, "%s\n", error->text);
    return STATUS_BAD_INPUT;
}

static int work_or_catch(int (*work)(void *context, arena *a), void *context, arena *a)
{
    if (setjmp(*a->on_failure))
        return process_fail(&(tw_error){"out of memory"});
    return work(context, a);
}

int process_run_with_arena(int (*work)(void *context, arena *a), void *context)
{
    jmp_buf out_of_memory;
    arena memory = {.on_failure = &out_of_memory};
    int status = work_or_catch(work, context, &memory);
    arena_free(&memory);
    return status;
}
