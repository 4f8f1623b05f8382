/* Command lines described by tables, which give both the parser and the help text. */
#pragma once

#include "base/error.h"

/* The exit status of every subcommand. */
enum {
    STATUS_DONE = 0,
    STATUS_DIFFERENT = 1, /* images differ, a test failed, or there are findings */
    STATUS_BAD_INPUT = 2
};

enum {
    OPTIONS_MAX_GROUPS = 4,
    OPTIONS_MAX_REPEATS = 64,
    OPTIONS_MAX_GIVEN = 256
};

/* Stores an option's value in `field`. The error says what was expected; the parser adds the option. */
typedef bool option_reader(const char *value, void *field, tw_error *error);

/* An option may come again with another value only if it is read as a list, or if its value is called
 * KEY=VALUE or the like and the key is new. Anything else would drop one of the values, and is refused. */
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

/* The values of an option that may be repeated. */
typedef struct option_list {
    const char *items[OPTIONS_MAX_REPEATS];
    size_t count;
} option_list;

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

/* For a mode that heeds only some options, named with spaces between them: the name of the first other option
 * that was given, or NULL. */
const char *options_find_other(const command_line *line, const char *heeded);

/* Print a message on standard error and return STATUS_BAD_INPUT. */
int options_usage_error(const command_line *line, const char *format, ...) PRINTF_LIKE(2);
int options_fail(const tw_error *error);

option_reader option_read_flag;    /* bool */
option_reader option_read_text;    /* const char * */
option_reader option_read_list;    /* option_list */
option_reader option_read_setting; /* glsl_settings */
option_reader option_read_count;   /* uint32_t, 1 or more */
option_reader option_read_number;  /* double, finite as a float too */

#define OPTION_SET_HELP "a value for a uniform, such as speed=2 or tint=1,0.5,0"

/* The name of a picture to write. The extension chooses the format, and so must be .png; a name with none,
 * such as /dev/stdout, gets a PNG too. */
bool option_check_picture_name(const char *path, tw_error *error);

/* For other readers: reads decimal digits and steps past them. False if there are none, or too many. */
bool option_scan_unsigned(const char **cursor, uint32_t *number);
