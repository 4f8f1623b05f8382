/* A table-driven command-line parser. A subcommand describes its options in tables, from which we get both
 * the parser and the help text. */
#pragma once

#include "base/error.h"
#include "base/process/process.h"
#include "base/string_list.h"

enum {
    OPTIONS_MAX_GROUPS = 12,
    OPTIONS_MAX_REPEATS = STRING_LIST_CAPACITY,
    OPTIONS_MAX_GIVEN = 256
};

/* Stores an option's value in `field`. The error says what was expected; the parser adds the option. */
typedef bool option_reader(const char *value, void *field, tw_error *error);

/* An option may be repeated with a different value in two cases: it is a list, whose help says "may be
 * repeated", or its value has the form KEY=VALUE and the key is new. Any other repeat would silently drop one
 * of the values, and is refused. */
typedef struct option {
    const char *name;  /* without dashes; NULL ends a table */
    char letter;       /* the short form, or 0 */
    const char *value; /* what the help calls the value; NULL for a flag */
    option_reader *read;
    size_t offset; /* of the field in the group's settings */
    const char *help;
} option;

typedef struct option_group {
    const option *table;
    void *settings;
} option_group;

typedef struct command_line {
    const char *usage; /* what follows the subcommand's name, such as "SCENE -o OUT.png" */
    const char *about;
    const char *examples; /* whole lines, or NULL */
    option_group groups[OPTIONS_MAX_GROUPS];
    const char *operand; /* what an operand is called when one is missing */
    size_t min_operands, max_operands;
    bool operand_ends_options; /* the operands are another program's command line */

    /* Set by options_parse. */
    const char *name;
    char **operands; /* in argv, followed by NULL */
    size_t operand_count;
    struct {
        const option *option;
        const char *value;
    } given[OPTIONS_MAX_GIVEN];
    size_t given_count;
    int status; /* to exit with, when it returned false */
} command_line;

/* Parses argv, whose first word is the subcommand's name, and reorders it. False when the command has nothing
 * left to do, because the help or a usage error has been printed. */
bool options_parse(command_line *line, int argc, char **argv);

/* For a mode in which only some options have an effect. `heeded` names those, with spaces between them.
 * Returns the name of the first other option that was given, or NULL. */
const char *options_find_other(const command_line *line, const char *heeded);

/* Prints a message on standard error and returns STATUS_BAD_INPUT. */
int options_usage_error(const command_line *line, const char *format, ...) PRINTF_LIKE(2);

option_reader option_read_flag;    /* bool */
option_reader option_read_text;    /* const char * */
option_reader option_read_list;    /* string_list */
option_reader option_read_setting; /* glsl_settings */
option_reader option_read_count;   /* uint32_t, 1 or more */
option_reader option_read_number;  /* double, finite as a float too */

#define OPTION_SET_HELP "a value for a uniform, such as speed=2 or tint=1,0.5,0"

/* For other readers: reads decimal digits and steps past them. False if there are none, or too many. */
bool option_scan_unsigned(const char **cursor, uint32_t *number);
