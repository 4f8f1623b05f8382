/* Finds a JSON value's line by walking the parsed tree and the text in step. Jansson keeps an object's
 * members in the order of the text, so a depth-first walk meets the values in the order in which they
 * start there. */
#include "client/load/common/locate.h"

#include <stdio.h>

#include "base/util.h"

/* Steps past the next key, scalar or opening bracket, and returns its start. */
static const char *next_token(const char **cursor)
{
    const char *start = *cursor + strspn(*cursor, " \t\r\n,:]}"), *end = start + 1;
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

/* What is left of `json_path` after that step; NULL if it goes another way. */
static const char *after_step(const char *json_path, const char *step)
{
    if (!json_path)
        return NULL;
    json_path += *json_path == '.';
    size_t length = strlen(step);
    return strncmp(json_path, step, length) == 0 && strchr(".[", json_path[length]) ? json_path + length
                                                                                    : NULL;
}

static const char *find(const char **cursor, json_t *value, const char *json_path)
{
    const char *start = next_token(cursor), *found = json_path && !*json_path ? start : NULL;
    for (size_t i = 0; !found && i < json_array_size(value); i++) {
        char step[24];
        snprintf(step, sizeof step, "[%zu]", i);
        found = find(cursor, json_array_get(value, i), after_step(json_path, step));
    }
    for (void *member = json_object_iter(value); !found && member;
         member = json_object_iter_next(value, member)) {
        next_token(cursor);
        found =
            find(cursor, json_object_iter_value(member), after_step(json_path, json_object_iter_key(member)));
    }
    return found;
}

unsigned locate_line(const char *text, json_t *root, const char *json_path)
{
    const char *cursor = text, *found = find(&cursor, root, json_path);
    unsigned line = found != NULL;
    for (; found && text < found; text++)
        line += *text == '\n';
    return line;
}
