/* The watchdog thread counts ticks of 50 ms, and does not compare against a deadline. So a process that a
 * debugger or the shell has stopped is charged only one tick for all that time. While no work is in
 * progress, the thread sleeps on a condition variable. */
#include "base/thread/watchdog.h"

#include <errno.h>
#include <stdlib.h>

#include "base/os/clock.h"
#include "base/thread/thread.h"

enum {
    DEFAULT_SECONDS = 120,
    TICKS_A_SECOND = 20,
    SAMPLING_TICKS = 3,
};

/* Sampling also lasts until the process has used this much processor time. A busy machine may not run the
 * workers for many ticks, and the outer loop would then be stopped before it had iterated. */
static const double sampling_cpu_seconds = 0.1;

struct watchdog {
    watchdog_alarm *alarm;
    double limit; /* in seconds; with 0 there is no thread */
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t wake;
    /* Under the lock. */
    uint64_t ticks;
    double sampling_since; /* in processor time */
    bool is_counting, has_ended, is_idle, is_closing;
};

static void count_tick(watchdog *w)
{
    struct timespec deadline = clock_after(1000000000 / TICKS_A_SECOND);
    w->has_ended = false;
    if (pthread_cond_clockwait(&w->wake, &w->lock, CLOCK_MONOTONIC, &deadline) != ETIMEDOUT || w->has_ended ||
        w->alarm->pause_count)
        return;
    double overdue = (double)++w->ticks - w->limit * TICKS_A_SECOND;
    if (overdue < 0)
        return;
    if (w->alarm->level == WATCHDOG_RUNNING)
        w->sampling_since = clock_process_seconds();
    bool has_sampled =
        overdue >= SAMPLING_TICKS && clock_process_seconds() - w->sampling_since >= sampling_cpu_seconds;
    w->alarm->level = has_sampled ? WATCHDOG_STOPPING : WATCHDOG_SAMPLING;
}

static void *watch(void *argument)
{
    watchdog *w = argument;
    pthread_mutex_lock(&w->lock);
    while (!w->is_closing && !watchdog_says_stop(w->alarm)) {
        w->is_idle = !w->is_counting;
        if (w->is_idle)
            pthread_cond_wait(&w->wake, &w->lock);
        else
            count_tick(w);
    }
    pthread_mutex_unlock(&w->lock);
    return NULL;
}

/* strtod would follow the application's locale. */
static bool read_limit(const char *text, double *seconds, tw_error *error)
{
    static const char digits[] = "0123456789";
    const char *point = text + strspn(text, digits);
    const char *end = *point == '.' ? point + 1 + strspn(point + 1, digits) : point;
    if (*end || strcmp(text, ".") == 0)
        return error_set(error, "TILEWAVE_TIMEOUT is '%s'; expected a number of seconds, or 0 for no limit",
                         text);
    *seconds = *text ? 0 : DEFAULT_SECONDS;
    for (const char *digit = text; digit < point; digit++)
        *seconds = *seconds * 10 + (*digit - '0');
    double fraction = 0;
    for (const char *digit = end; --digit > point;)
        fraction = (fraction + (*digit - '0')) / 10;
    *seconds += fraction;
    return true;
}

watchdog *watchdog_create(const tw_config *config, watchdog_alarm *alarm, tw_error *error)
{
    double limit;
    if (!read_limit(config->timeout, &limit, error))
        return NULL;
    watchdog *w = malloc(sizeof *w);
    if (w)
        *w = (watchdog){.alarm = alarm,
                        .limit = limit,
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .wake = PTHREAD_COND_INITIALIZER};
    if (w && (limit == 0 || thread_start_small(&w->thread, watch, w)))
        return w;
    free(w);
    error_format(error, "cannot start the thread that keeps TILEWAVE_TIMEOUT");
    return NULL;
}

void watchdog_destroy(watchdog *w)
{
    if (!w)
        return;
    pthread_mutex_lock(&w->lock);
    w->is_closing = true;
    pthread_cond_signal(&w->wake);
    pthread_mutex_unlock(&w->lock);
    if (w->limit != 0)
        pthread_join(w->thread, NULL);
    pthread_cond_destroy(&w->wake);
    pthread_mutex_destroy(&w->lock);
    free(w);
}

void watchdog_begin(watchdog *w)
{
    pthread_mutex_lock(&w->lock);
    w->ticks = 0;
    w->is_counting = true;
    if (w->is_idle)
        pthread_cond_signal(&w->wake);
    pthread_mutex_unlock(&w->lock);
}

/* Clears the recorded locations, and returns that of the outermost loop. */
static const char *take_loop_locations(watchdog_alarm *alarm)
{
    const char *outermost = NULL;
    for (size_t depth = WATCHDOG_DEPTHS; depth--;)
        outermost = atomic_exchange(&alarm->loop_locations[depth], NULL) ?: outermost;
    return outermost;
}

bool watchdog_end(watchdog *w, tw_error *error)
{
    pthread_mutex_lock(&w->lock);
    w->is_counting = false;
    w->has_ended = true;
    pthread_mutex_unlock(&w->lock);
    const char *location = w->alarm->level == WATCHDOG_RUNNING ? NULL : take_loop_locations(w->alarm);
    if (!watchdog_says_stop(w->alarm)) {
        w->alarm->level = WATCHDOG_RUNNING; /* work that ended during sampling is complete */
        return true;
    }
    const char *subject = !location ? "the work" : *location ? "this loop" : "a shader's loop";
    return error_set(error, "%s%s was still running after %g s; TILEWAVE_TIMEOUT sets the limit",
                     location ?: "", subject, w->limit);
}
