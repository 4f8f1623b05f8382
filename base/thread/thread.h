/* Threads that can run generated code, and how many of them to use. */
#pragma once

#include <fenv.h>
#include <pthread.h>

#include "base/config.h"
#include "base/error.h"

enum {
    THREAD_MAX_COUNT = 256,
    THREAD_STACK_SIZE = 64 << 20 /* address space only; shaders keep their local arrays there */
};

/* Starts a thread with a large stack, IEEE floating-point defaults, and the application's signals blocked. */
bool thread_start(pthread_t *thread, void *(*run)(void *), void *argument);
/* The same with a small stack, for a thread that runs no shader. */
bool thread_start_small(pthread_t *thread, void *(*run)(void *), void *argument);

/* Switches the calling thread to the IEEE defaults (round to nearest, denormals kept, no traps), and back. */
fenv_t thread_enter_float_mode(void);
void thread_leave_float_mode(const fenv_t *saved);

/* TILEWAVE_THREADS, or else the CPUs that affinity, the cgroup quota and a limit on memory allow. 0 for a bad
 * variable. */
unsigned thread_default_count(const tw_config *config, tw_error *error);
