/* Turns glslang's log into an error. The log has lines such as `path:12: error: 'x' : undeclared identifier`,
 * and others with no line number. One fault often causes more errors in its own line, so we keep the first
 * error of each line. */
#include <ctype.h>

#include "client/glsl/token.h"
#include "client/glsl/unit.h"

enum {
    MOST_SHOWN = 8,
    ROOM_FOR_THE_REST = 64 /* for the line that counts those that are not shown, and for a caller's prefix */
};

typedef struct log_entry {
    const char *place; /* `file:line`, or NULL */
    const char *message;
} log_entry;

static const char marker[] = ": error: ";

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static log_entry parse_line(char *line)
{
    static const char no_token[] = "'' :";
    char *found = strstr(line, marker), *message = found ? found + strlen(marker) : line, *number = found;
    message += starts_with(message, no_token) ? strlen(no_token) : 0;
    message += strspn(message, " ");
    char *tail = strstr(message, " for header name:");
    if (tail)
        *tail = '\0';
    while (found && number > line && isdigit((unsigned char)number[-1]))
        number--;
    bool has_place = number != found && number > line && number[-1] == ':';
    if (has_place)
        *found = '\0';
    return (log_entry){has_place ? line : NULL, starts_with(message, "memory exhausted")
                                                    ? "statements or expressions are nested too deeply"
                                                    : message};
}

/* Whether the entry only says that an earlier error has ended the compilation. */
static bool is_echo(log_entry entry)
{
    return !entry.place || strstr(entry.message, "compilation terminated") ||
           strstr(entry.message, "missing #endif");
}

void glsl_report_log(glsl_unit *u, char *log)
{
    glsl_restore_names(log);
    bool is_recursive = strstr(log, "Recursion detected");
    u->error_is_final |= is_recursive;
    char *rest = strstr(log, marker) ?: log;
    while (rest > log && rest[-1] != '\n')
        rest--;
    log_entry first = parse_line(strsep(&rest, "\n")), last = first;
    if (is_recursive)
        first.message = "a function calls itself, directly or through others, which GLSL does not allow";
    u->error_has_line = first.place;
    u->error_count = 1;
    text_buffer text = {0};
    text_print(&u->scratch, &text, "%s: %s", first.place ?: u->request->shader.path, first.message);

    unsigned shown = 1, left_out = 0;
    while (rest && first.place) {
        log_entry entry = parse_line(strsep(&rest, "\n"));
        u->error_count += !is_echo(entry);
        if (is_echo(entry) || strcmp(entry.place, last.place) == 0)
            continue;
        last = entry;
        size_t length = text.count + strlen(entry.place) + strlen(entry.message) + ROOM_FOR_THE_REST;
        if (left_out || shown++ == MOST_SHOWN || length > sizeof(tw_error))
            left_out++;
        else
            text_print(&u->scratch, &text, "\n%s: %s", entry.place, entry.message);
    }
    if (left_out)
        text_print(&u->scratch, &text, "\nand errors in %u more line%s", left_out, left_out == 1 ? "" : "s");
    error_format(u->error, "%s", text.data);
}
