/* What the files of the profile library share. */
#pragma once

#include "ir/profile/profile.h"

typedef struct profile_builtin {
    const char *name, *text;
} profile_builtin;

/* The files of profiles/, up to an entry with no name. The build generates it. */
extern const profile_builtin profile_builtins[];

/* These find a word, or say what it could have been. Their messages give the cause alone. */
bool profile_find_word(const char *word, const char *noun, const char *const *words, size_t count,
                       size_t *index, tw_error *error);
bool profile_find_trait(const char *key, ir_profile_trait *trait, tw_error *error);
bool profile_find_builtin(const char *name, ir_profile *profile, tw_error *error);
/* Also forgets the evidence for the old value. */
bool profile_set_trait(ir_profile *profile, ir_profile_trait trait, const char *word, tw_error *error);
