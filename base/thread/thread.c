/* Starts POSIX threads with a known stack size, signal mask and floating-point mode, and picks the default
 * number of threads. */
#include "base/thread/thread.h"

#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/os/cgroup.h"
#include "base/os/limit.h"

enum {
    SMALL_STACK_SIZE = 2 << 20, /* the application's thread-local variables come out of it too */
    /* The address space that we budget for each thread. Its stack and its malloc arena take a quarter of
     * this, and the rest is left for the work. */
    MEMORY_PER_THREAD = 8 * THREAD_STACK_SIZE,
};

fenv_t thread_enter_float_mode(void)
{
    fenv_t saved;
    fegetenv(&saved);
    fesetenv(FE_DFL_ENV);
    return saved;
}

void thread_leave_float_mode(const fenv_t *saved)
{
    fesetenv(saved);
}

static bool start(pthread_t *thread, size_t stack_size, void *(*run)(void *), void *argument)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, stack_size);

    /* A new thread inherits its creator's signal mask and floating-point mode. */
    sigset_t blocked, saved_mask;
    sigfillset(&blocked);
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGSYS, SIGTRAP};
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &saved_mask);
    fenv_t saved_mode = thread_enter_float_mode();
    bool started = pthread_create(thread, &attributes, run, argument) == 0;
    thread_leave_float_mode(&saved_mode);
    pthread_sigmask(SIG_SETMASK, &saved_mask, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

bool thread_start(pthread_t *thread, void *(*run)(void *), void *argument)
{
    return start(thread, THREAD_STACK_SIZE, run, argument);
}

bool thread_start_small(pthread_t *thread, void *(*run)(void *), void *argument)
{
    return start(thread, SMALL_STACK_SIZE, run, argument);
}

unsigned thread_default_count(const tw_config *config, tw_error *error)
{
    const char *text = config->threads;
    if (*text) {
        char *end;
        long count = strtol(text, &end, 10);
        if (!*end && count >= 1 && count <= THREAD_MAX_COUNT)
            return (unsigned)count;
        error_format(error, "TILEWAVE_THREADS is '%s'; expected a number from 1 to %d", text,
                     THREAD_MAX_COUNT);
        return 0;
    }
    cpu_set_t set;
    long cpus = sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : sysconf(_SC_NPROCESSORS_ONLN);
    uint64_t quota = cgroup_cpu_limit(""), affordable = limit_memory_left() / MEMORY_PER_THREAD;
    cpus = MIN(cpus, (long)MIN(quota, affordable));
    return (unsigned)CLAMP(cpus, 1, THREAD_MAX_COUNT);
}
