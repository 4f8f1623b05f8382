/* Parses the options that configure a device. A profile is loaded as soon as it is named, so that a bad one
 * is reported as a usage error. */
#include "cli/options/device_options.h"

#include "base/thread/thread.h"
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

static bool read_wave(const char *value, void *field, tw_error *error)
{
    bool is_size = strcmp(value, "32") == 0 || strcmp(value, "64") == 0;
    return is_size ? option_read_count(value, field, error) : error_set(error, "expected 32 or 64");
}

const option gpu_option_table[] = {
    {"wave", 0, "32|64", read_wave, offsetof(device_options, wave),
     "lanes in a wave (default: the profile's subgroup size)"},
    {"exact-math", 0, NULL, option_read_flag, offsetof(device_options, exact_math),
     "on a GPU target, compute sin, exp and the like as the CPU does"},
    {0},
};
