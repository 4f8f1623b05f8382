/* Loads profiles for the tests. */
#include "tests/profile/profiles.h"

ir_profile profile_of(const char *spelling)
{
    ir_profile profile;
    tw_error error;
    if (!ir_profile_load(spelling, &profile, &error))
        fail_msg("%s", error.text);
    return profile;
}

void expect_same_traits(const ir_profile *found, const ir_profile *expected)
{
    for (ir_profile_trait trait = 0; trait < IR_PROFILE_TRAIT_COUNT; trait++) {
        if (found->values[trait] != expected->values[trait])
            fail_msg("%s: expected %s, found %s. %s", expected->name, ir_profile_get(expected, trait)->phrase,
                     ir_profile_get(found, trait)->phrase, found->notes[trait]);
    }
}
