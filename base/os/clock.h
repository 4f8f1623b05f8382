/* Clocks for measuring durations: the monotonic clock, and the processor time of a thread or of the
 * process. */
#pragma once

#include <stdint.h>
#include <time.h>

/* The time on a clock that never goes back. Only differences mean anything. */
static inline uint64_t clock_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* A deadline on the same clock, for pthread_cond_clockwait. */
static inline struct timespec clock_after(uint64_t nanoseconds)
{
    const uint64_t second = 1000000000;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    uint64_t fraction = now.tv_nsec + nanoseconds % second;
    return (struct timespec){now.tv_sec + nanoseconds / second + fraction / second, fraction % second};
}

static inline double clock_read_seconds(clockid_t id)
{
    struct timespec used = {0};
    clock_gettime(id, &used);
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

/* The processor time that the calling thread has used. */
static inline double clock_thread_seconds(void)
{
    return clock_read_seconds(CLOCK_THREAD_CPUTIME_ID);
}

/* The same for all threads together. */
static inline double clock_process_seconds(void)
{
    return clock_read_seconds(CLOCK_PROCESS_CPUTIME_ID);
}

static inline double clock_seconds(void)
{
    return (double)clock_nanoseconds() * 1e-9;
}
