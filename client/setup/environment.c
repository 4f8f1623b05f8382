/* Sets TILEWAVE_PROFILE and TILEWAVE_THREADS, and LP_NUM_THREADS so that lavapipe runs on as many threads. */
#include "client/setup/environment.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/thread/thread.h"
#include "ir/profile/profile.h"

bool device_configure(const device_options *options, tw_error *error)
{
    ir_profile profile;
    bool is_named = options->profile || *config_read().profile;
    if (!ir_profile_choose(options->has_target && !is_named ? "amd-rdna" : options->profile, &profile, error))
        return false;
    if (options->wave)
        profile.subgroup_size = (uint8_t)options->wave;
    /* The driver is given the values and no relative path, since a program may change its folder. */
    setenv("TILEWAVE_PROFILE", ir_profile_spell_whole(&profile).text, true);
    if (options->threads) {
        char count[16];
        snprintf(count, sizeof count, "%u", options->threads);
        setenv("TILEWAVE_THREADS", count, true);
        setenv("LP_NUM_THREADS", count, true);
    }
    tw_config config = config_read();
    return thread_default_count(&config, error) > 0;
}

bool device_declare_profile(overwrite_check *check, const char *spelling, tw_error *error)
{
    char report[PATH_MAX];
    ir_profile_spelling rest = ir_profile_split_report(spelling ? spelling : config_read().profile, report);
    return overwrite_add_input(check, rest.text, "this is the profile", error) &&
           overwrite_add_input(check, report, "this is the device report", error);
}
