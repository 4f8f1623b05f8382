#include "cli/driver_options.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/os/thread.h"
#include "ir/profile/profile.h"

static bool read_profile(const char *value, void *field, tw_error *error)
{
    return ir_profile_load(value, &(ir_profile){0}, error) && option_read_text(value, field, error);
}

static bool read_threads(const char *value, void *field, tw_error *error)
{
    return (option_read_count(value, field, error) && *(uint32_t *)field <= THREAD_MAX_COUNT) ||
           error_set(error, "expected a whole number from 1 to %d", THREAD_MAX_COUNT);
}

const option driver_option_table[] = {
    {"profile", 0, "NAME|FILE", read_profile, offsetof(driver_options, profile),
     "the GPU that Tilewave behaves as (default: portable)"},
    {"threads", 0, "N", read_threads, offsetof(driver_options, threads),
     "threads to work with (default: one a CPU)"},
    {0},
};

bool driver_configure(const driver_options *options, tw_error *error)
{
    ir_profile profile;
    if (!ir_profile_choose(options->profile, &profile, error))
        return false;
    /* The driver is given the values and not a path, since a program may change its folder. */
    setenv("TILEWAVE_PROFILE", ir_profile_spell(&profile).text, true);
    if (options->threads) {
        char count[16];
        snprintf(count, sizeof count, "%u", options->threads);
        setenv("TILEWAVE_THREADS", count, true);
        setenv("LP_NUM_THREADS", count, true);
    }
    return thread_default_count(error) > 0;
}
