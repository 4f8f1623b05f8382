/* Jansson keeps an object's members in the order of the text. So a walk of the tree meets the values in the
 * order in which they start in the text, and can step through both together. */
#include "client/load/locate.h"

#include <stdio.h>

#include "base/util.h"

/* Steps past the next key, scalar or opening bracket, and returns its start. */
static const char *next_token(const char **cursor)
{
    const char *start = *cursor + strspn(*cursor, " \t\r\n,:]}\xef\xbb\xbf"), *end = start + 1;
    if (*start == '"') {
        while (*end != '"')
            end += *end == '\\' ? 2 : 1;
        end++;
    } else if (*start != '{' && *start != '[') {
        end += strcspn(end, " \t\r\n,]}");
    }
    *cursor = end;
    return start;
}

/* What is left of `place` after that step; NULL if it goes another way. */
static const char *after_step(const char *place, const char *step)
{
    if (!place)
        return NULL;
    place += *place == '.';
    size_t length = strlen(step);
    return strncmp(place, step, length) == 0 && strchr(".[", place[length]) ? place + length : NULL;
}

static const char *find(const char **cursor, json_t *value, const char *place)
{
    const char *start = next_token(cursor), *found = place && !*place ? start : NULL;
    for (size_t i = 0; !found && i < json_array_size(value); i++) {
        char step[24];
        snprintf(step, sizeof step, "[%zu]", i);
        found = find(cursor, json_array_get(value, i), after_step(place, step));
    }
    for (void *member = json_object_iter(value); !found && member;
         member = json_object_iter_next(value, member)) {
        next_token(cursor);
        found = find(cursor, json_object_iter_value(member), after_step(place, json_object_iter_key(member)));
    }
    return found;
}

unsigned locate_line(const char *text, json_t *root, const char *place)
{
    const char *cursor = text, *found = find(&cursor, root, place);
    unsigned line = found != NULL;
    for (; found && text < found; text++)
        line += *text == '\n';
    return line;
}
