/* Their tables, and the readers of a pixel and an invocation. */
#include "cli/options/explain_options.h"

/* Returns how many numbers there are, or 0 for bad text. */
static unsigned read_place(const char *value, explain_place *place)
{
    unsigned count = 0;
    place->is_set = true;
    do {
        if (count == COUNT_OF(place->at) || !option_scan_unsigned(&value, &place->at[count++]))
            return 0;
    } while (*value == ',' && value++);
    return *value ? 0 : count;
}

bool explain_read_pixel(const char *value, void *field, tw_error *error)
{
    return read_place(value, field) == 2 || error_set(error, "expected X,Y, in pixels from the top left");
}

bool explain_read_invocation(const char *value, void *field, tw_error *error)
{
    return read_place(value, field) || error_set(error, "expected X, X,Y or X,Y,Z");
}

static bool read_opened(const char *value, void *field, tw_error *error)
{
    uint32_t line;
    return strcmp(value, "all") == 0 || option_read_count(value, &line, error)
               ? option_read_list(value, field, error)
               : error_set(error, "expected a loop's line, or all");
}

const option explain_option_table[] = {
    {"json", 0, NULL, option_read_flag, offsetof(explain_settings, json), "print the results as JSON"},
    {"report", 0, "DIR", option_read_text, offsetof(explain_settings, report),
     "write DIR/index.html, with the source, its cost and findings, and a trace"},
    {0},
};

const option explain_open_option_table[] = {
    {"open", 0, "LINE|all", read_opened, offsetof(explain_settings, opened),
     "show every round of the loop in that line; may be repeated"},
    {0},
};

const option check_option_table[] = {
    {"silence", 0, "FILE", option_read_text, offsetof(check_settings, silenced),
     "leave out the findings that match a line of the file"},
    {"junit", 0, "FILE", option_read_text, offsetof(check_settings, junit),
     "write the findings as JUnit XML"},
    {"sarif", 0, "FILE", option_read_text, offsetof(check_settings, sarif), "write the findings as SARIF"},
    {0},
};
