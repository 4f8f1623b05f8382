/* The tables that profile.def describes. */
#include <assert.h>

#include "ir/profile/profile.h"

#define CHOICE(value, word, phrase) {value, word, phrase}
const ir_profile_trait_info ir_profile_traits[IR_PROFILE_TRAIT_COUNT] = {
#define TRAIT(id, key, portable, summary, ...) {#key, summary, (const ir_profile_choice[]){__VA_ARGS__, {0}}},
#include "ir/profile/profile.def"
};

const ir_profile ir_portable_profile = {
    .name = "portable",
#define TRAIT(id, key, portable, summary, ...) .key = (portable),
#include "ir/profile/profile.def"
};

const char *const ir_evidence_words[IR_EVIDENCE_COUNT] = {
    [IR_ASSUMED] = "assumed",
    [IR_FROM_SOURCE] = "source",
    [IR_MEASURED] = "measured",
};

const ir_profile_choice *ir_profile_get(const ir_profile *profile, ir_profile_trait trait)
{
    const ir_profile_choice *choice = ir_profile_traits[trait].choices;
    while (choice->word && choice->value != profile->values[trait])
        choice++;
    assert(choice->word);
    return choice;
}
