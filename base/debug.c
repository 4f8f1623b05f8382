/* Searches the comma-separated list in TILEWAVE_DEBUG. The list is scanned again for each query. */
#include "base/debug.h"

#include <stdlib.h>

/* What follows `word` in the next entry of `list` that starts with it, or NULL. */
static const char *find(const char *list, const char *word)
{
    size_t length = strlen(word);
    for (const char *entry = list; entry; entry = strchr(entry, ',')) {
        entry += *entry == ',';
        if (strncmp(entry, word, length) == 0 && strchr(",=", entry[length]))
            return entry + length;
    }
    return NULL;
}

bool debug_has(const char *word, const char *value)
{
    for (const char *rest = getenv("TILEWAVE_DEBUG"); (rest = find(rest, word));) {
        if (!value ? *rest != '='
                   : *rest == '=' && strcspn(rest + 1, ",") == strlen(value) &&
                         strncmp(rest + 1, value, strlen(value)) == 0)
            return true;
    }
    return false;
}

unsigned debug_number(const char *word, unsigned otherwise)
{
    const char *rest = find(getenv("TILEWAVE_DEBUG"), word);
    return rest && *rest == '=' ? (unsigned)strtoul(rest + 1, NULL, 10) : otherwise;
}
