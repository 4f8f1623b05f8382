/* Parses --profile and --threads. A profile is loaded as soon as it is named, so that a bad one is
 * reported as a usage error. */
#include "cli/options/device_options.h"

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

const option device_option_table[] = {
    {"profile", 0, "NAME|FILE", read_profile, offsetof(device_options, profile),
     "the GPU that Tilewave behaves as (default: portable)"},
    {"threads", 0, "N", read_threads, offsetof(device_options, threads),
     "threads to work with (default: one a CPU)"},
    {0},
};
