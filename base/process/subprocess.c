/* Forks without exec, limits the child with RLIMIT_AS and a profiling timer, and reads its output from a
 * pipe.
 *
 * Two libraries need this. glslang cannot be interrupted, recurses as deep as the source is nested, and
 * expands macros and types without limit. assimp trusts the counts and indices in a file. */
#include "base/process/subprocess.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/os/limit.h"

/* Marks the output as complete. We cannot rely on the exit status, because a parent that ignores SIGCHLD
 * gets none. */
static const char end_mark[] = "\0end of job";

static void limit_time(double seconds)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGPROF, SIG_DFL);
    long microseconds = (long)(seconds * 1e6);
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value = {microseconds / 1000000, microseconds % 1000000}},
              NULL);
}

static _Noreturn void be_child(subprocess_job *job, void *context, subprocess_budget budget, int fd)
{
    FILE *out = fdopen(fcntl(fd, F_DUPFD, STDERR_FILENO + 1), "w");
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    limit_allow_addresses(budget.memory);
    limit_time(budget.seconds);
    /* The parent reports a crash, so the child is to leave no core file and print no message. */
    prctl(PR_SET_DUMPABLE, 0);
    close(STDERR_FILENO);
    if (out) {
        job(context, out);
        fwrite(end_mark, 1, sizeof end_mark, out);
        fclose(out);
    }
    _exit(0);
}

/* Unlike the C library, GCC 12's AddressSanitizer does not lock its allocator around a fork. A child can then
 * wait forever for a lock that another of the parent's threads held, so such a child is started again. */
#ifdef __SANITIZE_ADDRESS__
static const unsigned most_restarts = 3;
#else
static const unsigned most_restarts = 0;
#endif

/* Waits for output. Returns true if the child stops using the processor before it gives any. */
static bool is_stuck(pid_t child, int fd)
{
    const int patience_ms = 2000;
    clockid_t clock;
    struct timespec used = {0}, before;
    do {
        before = used;
        if (poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, patience_ms) != 0 ||
            clock_getcpuclockid(child, &clock) != 0 || clock_gettime(clock, &used) != 0)
            return false;
    } while (used.tv_sec != before.tv_sec || used.tv_nsec != before.tv_nsec);
    return true;
}

static bool collect(arena *a, int fd, text_buffer *output)
{
    /* If an allocation jumped to `on_failure`, the child would never be reaped. */
    jmp_buf *on_failure = a->on_failure;
    a->on_failure = NULL;
    char block[1 << 14];
    for (ssize_t got; (got = read(fd, block, sizeof block)) != 0;) {
        if (got < 0 ? errno != EINTR : !text_append(a, output, block, (size_t)got))
            break;
    }
    a->on_failure = on_failure;
    if (output->count < sizeof end_mark)
        return false;
    output->count -= sizeof end_mark;
    return memcmp(output->data + output->count, end_mark, sizeof end_mark) == 0;
}

/* Returns SUBPROCESS_NOT_STARTED with errno at EDEADLK for a child that is stuck, if `may_give_up`. */
static subprocess_outcome run_once(arena *a, subprocess_job *job, void *context, subprocess_budget budget,
                                   text_buffer *output, bool may_give_up)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return SUBPROCESS_NOT_STARTED;
    pid_t child = fork();
    if (child == 0) {
        close(ends[0]);
        be_child(job, context, budget, ends[1]);
    }
    int cause = errno, status = 0;
    close(ends[1]);
    bool gives_up = child > 0 && may_give_up && is_stuck(child, ends[0]);
    if (gives_up)
        kill(child, SIGKILL);
    bool is_whole = child > 0 && !gives_up && collect(a, ends[0], output);
    close(ends[0]);
    if (child < 0) {
        errno = cause;
        return SUBPROCESS_NOT_STARTED;
    }
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    if (gives_up) {
        errno = EDEADLK;
        return SUBPROCESS_NOT_STARTED;
    }
    if (is_whole)
        return SUBPROCESS_DONE;
    return WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF ? SUBPROCESS_OUT_OF_TIME : SUBPROCESS_CRASHED;
}

subprocess_outcome subprocess_run(arena *a, subprocess_job *job, void *context, subprocess_budget budget,
                                  text_buffer *output)
{
    for (unsigned restarts = 0;; restarts++) {
        subprocess_outcome outcome = run_once(a, job, context, budget, output, restarts != most_restarts);
        if (outcome != SUBPROCESS_NOT_STARTED || errno != EDEADLK)
            return outcome;
    }
}
