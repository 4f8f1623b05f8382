/* Finding the words of a profile in their tables, with a useful message for one that is not there. */
#include <ctype.h>

#include "ir/profile/internal.h"

enum {
    MAX_WORDS = 64,
    MAX_COMPARED = 64, /* letters of a word that count towards its distance */
};
_Static_assert(COUNT_OF(ir_profile_traits) <= MAX_WORDS, "the keys are listed in an array of words");

/* Levenshtein's, without regard to case. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t row[MAX_COMPARED + 1], length = strnlen(b, MAX_COMPARED);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (size_t i = 0; a[i] && i < MAX_COMPARED; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (tolower((unsigned char)a[i]) != tolower((unsigned char)b[j - 1]));
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

/* NULL when no word is near enough to be what was meant. A number is never a slip for another. */
static const char *nearest_word(const char *word, const char *const *words, size_t count)
{
    const char *nearest = NULL;
    size_t least = strlen(word) / 3 + 2;
    for (size_t i = 0; i < count && !isdigit((unsigned char)*word); i++) {
        size_t distance = edit_distance(word, words[i]);
        if (distance < least) {
            least = distance;
            nearest = words[i];
        }
    }
    return nearest;
}

bool profile_find_word(const char *word, const char *noun, const char *const *words, size_t count,
                       size_t *index, tw_error *error)
{
    for (*index = 0; *index < count; ++*index) {
        if (strcmp(word, words[*index]) == 0)
            return true;
    }
    const char *nearest = nearest_word(word, words, count);
    if (nearest)
        return error_set(error, "unknown %s '%s'; did you mean '%s'?", noun, word, nearest);
    error->text[0] = '\0';
    for (size_t i = count; i-- > 0;)
        error_prepend(error, "%s%s", i == 0 ? "" : i + 1 < count ? ", " : " or ", words[i]);
    return error_wrap(error, "unknown %s '%.*s'; expected ", noun, MAX_COMPARED, word);
}

bool profile_find_trait(const char *key, ir_profile_trait *trait, tw_error *error)
{
    const char *words[MAX_WORDS];
    for (size_t i = 0; i < IR_PROFILE_TRAIT_COUNT; i++)
        words[i] = ir_profile_traits[i].key;
    size_t index;
    bool found = profile_find_word(key, "trait", words, IR_PROFILE_TRAIT_COUNT, &index, error);
    *trait = (ir_profile_trait)index;
    return found;
}

bool profile_find_builtin(const char *name, ir_profile *profile, tw_error *error)
{
    const char *words[MAX_WORDS];
    size_t count = 0, index;
    for (; count < MAX_WORDS && profile_builtins[count].name; count++)
        words[count] = profile_builtins[count].name;
    return profile_find_word(name, "profile", words, count, &index, error) &&
           ir_profile_parse(profile_builtins[index].text, name, profile, error);
}

bool profile_set_trait(ir_profile *profile, ir_profile_trait trait, const char *word, tw_error *error)
{
    const ir_profile_choice *choices = ir_profile_traits[trait].choices;
    const char *words[MAX_WORDS];
    size_t count = 0, index;
    for (; choices[count].word; count++)
        words[count] = choices[count].word;
    if (!profile_find_word(word, "value", words, count, &index, error))
        return error_wrap(error, "%s: ", ir_profile_traits[trait].key);
    profile->values[trait] = choices[index].value;
    profile->evidence[trait] = IR_ASSUMED;
    profile->notes[trait][0] = '\0';
    return true;
}
