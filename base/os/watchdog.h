/* TILEWAVE_TIMEOUT: a thread that raises an alarm when a piece of work has run for too long. The work looks
 * at the alarm as it goes, and ends itself. */
#pragma once

#include <stdatomic.h>

#include "base/error.h"

typedef enum watchdog_level {
    WATCHDOG_CALM,
    /* For a moment, each loop that repeats notes its place and goes on. The outermost is the one to blame,
     * since those inside it do end, and those around it never get their turn. */
    WATCHDOG_ASKING,
    WATCHDOG_STOPPING, /* a loop notes its place, and all work ends; this is final */
} watchdog_level;

enum {
    WATCHDOG_DEPTHS = 16 /* deeper loops share the last */
};

/* Generated code uses it too. */
typedef struct watchdog_alarm {
    _Atomic uint32_t level;
    _Atomic uint32_t excuses; /* time does not count while there is any: waiting, or compiling */
    const char *_Atomic places[WATCHDOG_DEPTHS]; /* by the number of loops around: "file:line: ", or "" */
} watchdog_alarm;

typedef struct watchdog watchdog;

/* The alarm starts zeroed, and must outlive it. NULL for a bad variable, or if it cannot start. */
watchdog *watchdog_create(watchdog_alarm *alarm, tw_error *error);
/* `w` may be NULL. */
void watchdog_destroy(watchdog *w);

/* These go round one piece of work. Ending it is false, with the reason, if it may have been cut short; the
 * places that were noted must still exist. */
void watchdog_begin(watchdog *w);
bool watchdog_end(watchdog *w, tw_error *error);

static inline bool watchdog_says_stop(const watchdog_alarm *alarm)
{
    return atomic_load_explicit(&alarm->level, memory_order_relaxed) == WATCHDOG_STOPPING;
}

/* The same as a failure, whose message watchdog_end will improve on. */
static inline bool watchdog_check(const watchdog_alarm *alarm, tw_error *error)
{
    return !watchdog_says_stop(alarm) || error_set(error, "the time is up");
}
