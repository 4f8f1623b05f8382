/* Picks a GPU target's default profile. */
#include "cli/compiler/profile.h"

#include "base/config.h"

bool compiler_choose_profile(const device_options *options, const gpu_target *target, ir_profile *profile,
                             tw_error *error)
{
    bool is_default = !options->profile && target && !*config_read().profile;
    if (!ir_profile_choose(is_default ? gpu_profile_name(target) : options->profile, profile, error))
        return false;
    if (options->wave)
        profile->subgroup_size = (uint8_t)options->wave;
    return true;
}
