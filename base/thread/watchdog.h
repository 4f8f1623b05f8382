/* Enforces TILEWAVE_TIMEOUT by cooperative cancellation. A watchdog thread raises an alarm when a piece of
 * work has run for too long. Shader loops and the rasterizer poll the alarm, and end the work themselves. */
#pragma once

#include <stdatomic.h>

#include "base/config.h"
#include "base/error.h"

typedef enum watchdog_level {
    WATCHDOG_RUNNING,
    /* The time is up, and we are finding the loop to blame. Each loop that iterates records its source
     * location and goes on. We report the outermost loop that did so: the loops inside it terminate, and
     * the loops around it never reach their back edge. */
    WATCHDOG_SAMPLING,
    WATCHDOG_STOPPING, /* a loop notes its location, and all work ends; this is final */
} watchdog_level;

enum {
    WATCHDOG_DEPTHS = 16 /* deeper loops share the last */
};

/* The state that the watchdog shares with the work. Generated code accesses it too, by offset. */
typedef struct watchdog_alarm {
    _Atomic uint32_t level;
    _Atomic uint32_t pause_count; /* while above 0, as in a wait or a compile, time does not count */
    const char *_Atomic loop_locations[WATCHDOG_DEPTHS]; /* by nesting depth: "file:line: ", or "" */
} watchdog_alarm;

typedef struct watchdog watchdog;

/* The alarm must start zeroed, and outlive the watchdog. NULL if TILEWAVE_TIMEOUT is invalid, or the
 * thread cannot start. */
watchdog *watchdog_create(const tw_config *config, watchdog_alarm *alarm, tw_error *error);
/* `w` may be NULL. */
void watchdog_destroy(watchdog *w);

/* Call these before and after one piece of work. watchdog_end returns false, with a message, if the work
 * may have been cut short. The strings in `loop_locations` must be valid until then. */
void watchdog_begin(watchdog *w);
bool watchdog_end(watchdog *w, tw_error *error);

static inline bool watchdog_says_stop(const watchdog_alarm *alarm)
{
    return atomic_load_explicit(&alarm->level, memory_order_relaxed) == WATCHDOG_STOPPING;
}

/* What a loop does on its back edge, unless it is generated code. `depth` counts the loops around it, and
 * `location` is as in `loop_locations`. Returns whether the work is to stop. */
static inline bool watchdog_poll(watchdog_alarm *alarm, unsigned depth, const char *location)
{
    uint32_t level = atomic_load_explicit(&alarm->level, memory_order_relaxed);
    if (level != WATCHDOG_RUNNING)
        alarm->loop_locations[MIN(depth, WATCHDOG_DEPTHS - 1)] = location;
    return level == WATCHDOG_STOPPING;
}

/* Fails if the work is to stop. watchdog_end later replaces the message with a more exact one. */
static inline bool watchdog_check(const watchdog_alarm *alarm, tw_error *error)
{
    return !watchdog_says_stop(alarm) || error_set(error, "the time is up");
}
