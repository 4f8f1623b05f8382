/* Checks keys and choices against lists of words. For a misspelt word it suggests the nearest one by
 * Damerau-Levenshtein distance. */
#include <ctype.h>

#include "client/load/scenefile/reader.h"

enum {
    LONGEST_COMPARED = 63
};

typedef struct word {
    const char *start;
    int length; /* 0 past the end of the list */
} word;

static word first_word(const char *words)
{
    words += strspn(words, " ");
    return (word){words, (int)strcspn(words, " ")};
}

static word next_word(word w)
{
    return first_word(w.start + w.length);
}

int scenefile_find_word(const char *words, const char *wanted)
{
    int index = 0;
    for (word w = first_word(words); w.length; w = next_word(w), index++) {
        if (strncmp(wanted, w.start, w.length) == 0 && !wanted[w.length])
            return index;
    }
    return -1;
}

const char *scenefile_add_word(doc_value any, const char *words, const char *added)
{
    if (scenefile_find_word(words, added) >= 0)
        return words;
    return arena_printf(&any.reader->scratch, "%s%s%s", words, *words ? " " : "", added);
}

/* The fewest letters to insert, delete, replace or swap with a neighbour, with case ignored. */
static int edit_distance(const char *a, word b)
{
    int rows = (int)strnlen(a, LONGEST_COMPARED), columns = MIN(b.length, LONGEST_COMPARED);
    int cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1] = {0};
    for (int i = 0; i <= rows; i++) {
        for (int k = 0; k <= columns; k++) {
            if (!i || !k) {
                cost[i][k] = i + k;
                continue;
            }
            int replace =
                cost[i - 1][k - 1] + (tolower((uint8_t)a[i - 1]) != tolower((uint8_t)b.start[k - 1]));
            cost[i][k] = MIN(replace, MIN(cost[i - 1][k], cost[i][k - 1]) + 1);
            if (i > 1 && k > 1 && a[i - 1] == b.start[k - 2] && a[i - 2] == b.start[k - 1])
                cost[i][k] = MIN(cost[i][k], cost[i - 2][k - 2] + 1);
        }
    }
    return cost[rows][columns];
}

/* A word that starts the other, as `frag` and `fragment_shader` do with `fragment`, is near too. */
static int nearness(const char *wrong, word w)
{
    size_t shared = MIN(strlen(wrong), (size_t)w.length);
    int distance = edit_distance(wrong, w);
    return shared >= 3 && strncmp(wrong, w.start, shared) == 0 ? MIN(distance, 2) : distance;
}

static _Noreturn void fail_unknown(doc_value at, const char *what, const char *wrong, const char *words)
{
    word nearest = first_word(words);
    if (!nearest.length)
        doc_fail(at, "unknown %s '%s'; the shaders declare none", what, wrong);
    for (word w = nearest; w.length; w = next_word(w)) {
        if (nearness(wrong, w) < nearness(wrong, nearest))
            nearest = w;
    }
    if (nearness(wrong, nearest) <= MIN(2, (int)MAX(strlen(wrong), (size_t)nearest.length) / 2))
        doc_fail(at, "unknown %s '%s'; did you mean '%.*s'?", what, wrong, nearest.length, nearest.start);
    doc_fail(at, "unknown %s '%s'; known here: %s", what, wrong, words);
}

void scenefile_check_keys(doc_value object, const char *keys)
{
    doc_member(object, "comment");
    const char *key;
    json_t *json;
    json_object_foreach (object.json, key, json) {
        if (scenefile_find_word(keys, key) < 0 && strcmp(key, "comment") != 0)
            fail_unknown(doc_member(object, key), "key", key, keys);
    }
}

void scenefile_refuse_keys(doc_value object, const char *keys, const char *because)
{
    const char *key;
    json_t *json;
    json_object_foreach (object.json, key, json) {
        if (scenefile_find_word(keys, key) >= 0 && strcmp(key, because) != 0)
            doc_fail(doc_member(object, key), "'%s' cannot stand beside '%s'", key, because);
    }
}

uint32_t scenefile_choice(doc_value value, const char *words, uint32_t fallback)
{
    if (!value.json)
        return fallback;
    int index = scenefile_find_word(words, doc_text(value, ""));
    if (index < 0)
        fail_unknown(value, "value", doc_text(value, ""), words);
    return index;
}
