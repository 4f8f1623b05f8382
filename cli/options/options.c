/* Matches each word against the option tables, and calls the option's reader on its value. We do not use
 * getopt_long, because it accepts abbreviations, and a new option could later make a user's abbreviation
 * ambiguous. */
#include "cli/options/options.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "client/glsl/setting.h"
#include "client/glsl/token.h"

bool option_read_flag(const char *value, void *field, tw_error *error)
{
    *(bool *)field = true;
    return !value || error_set(error, "it takes no value");
}

bool option_read_text(const char *value, void *field, tw_error *error)
{
    *(const char **)field = value;
    return *value || error_set(error, "the value is empty");
}

bool option_read_list(const char *value, void *field, tw_error *error)
{
    string_list *list = field;
    if (list->count == OPTIONS_MAX_REPEATS)
        return error_set(error, "it may be given at most %d times", OPTIONS_MAX_REPEATS);
    return option_read_text(value, &list->items[list->count++], error);
}

bool option_read_setting(const char *value, void *field, tw_error *error)
{
    return glsl_settings_add(field, value, error);
}

bool option_scan_unsigned(const char **cursor, uint32_t *number)
{
    if (!isdigit((unsigned char)**cursor))
        return false;
    char *end;
    unsigned long long value = strtoull(*cursor, &end, 10);
    *cursor = end;
    *number = (uint32_t)value;
    return value <= UINT32_MAX;
}

bool option_read_count(const char *value, void *field, tw_error *error)
{
    uint32_t *count = field;
    return (option_scan_unsigned(&value, count) && !*value && *count > 0) ||
           error_set(error, "expected a whole number, 1 or more");
}

bool option_read_number(const char *value, void *field, tw_error *error)
{
    char *end;
    double number = strtod(value, &end);
    *(double *)field = number;
    return (end != value && !*end && isfinite((float)number)) ||
           error_set(error, "expected a number, such as 2.5");
}

int options_usage_error(const command_line *line, const char *format, ...)
{
    char cause[sizeof(tw_error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    fprintf(stderr, "tilewave %s: %s (see 'tilewave %s --help')\n", line->name, cause, line->name);
    return STATUS_BAD_INPUT;
}

static void print_help(const command_line *line)
{
    printf("Usage: tilewave %s %s\n\n%s\n\nOptions:\n", line->name, line->usage, line->about);
    for (size_t i = 0; i < OPTIONS_MAX_GROUPS; i++) {
        for (const option *o = line->groups[i].table; o && o->name; o++) {
            char letter[] = {'-', o->letter, ',', '\0'}, spelling[64];
            snprintf(spelling, sizeof spelling, "--%s %s", o->name, o->value ? o->value : "");
            printf("  %3s %-20s %s\n", o->letter ? letter : "", spelling, o->help);
        }
    }
    printf("  -h, %-20s %s\n", "--help", "show this text");
    if (line->examples)
        printf("\nExamples:\n%s", line->examples);
}

/* Whether `word` spells the option. `value` gets what is attached, as in --size=8x8 and -oout.png. */
static bool spells(const char *word, const option *o, const char **value)
{
    if (word[1] != '-') {
        *value = word[2] ? word + 2 : NULL;
        return word[1] == o->letter;
    }
    size_t length = strcspn(word + 2, "=");
    *value = word[2 + length] ? word + 3 + length : NULL;
    return length == strlen(o->name) && strncmp(word + 2, o->name, length) == 0;
}

/* Whether two values of one option ask for different things in the same place. */
static bool values_conflict(const option *o, const char *first, const char *second)
{
    if (!o->value || o->read == option_read_list ||
        (strstr(o->help, "may be repeated") && !strchr(o->value, '=')) || strcmp(first, second) == 0)
        return false;
    return !strchr(o->value, '=') || strncmp(first, second, strcspn(first, "=") + 1) == 0;
}

static bool note_given(command_line *line, const option *o, const char *value, tw_error *error)
{
    for (size_t i = 0; i < line->given_count; i++) {
        if (line->given[i].option == o && values_conflict(o, line->given[i].value, value))
            return error_set(error, "it was given already, as '%s'", line->given[i].value);
    }
    if (line->given_count == OPTIONS_MAX_GIVEN)
        return error_set(error, "at most %d options may be given", OPTIONS_MAX_GIVEN);
    line->given[line->given_count].option = o;
    line->given[line->given_count++].value = value;
    return true;
}

const char *options_find_other(const command_line *line, const char *heeded)
{
    for (size_t i = 0; i < line->given_count; i++) {
        const char *name = line->given[i].option->name;
        if (!glsl_token_in((glsl_token){name, strlen(name)}, heeded))
            return name;
    }
    return NULL;
}

/* Reads the option at argv[*at], and steps past its value if that is the next word. */
static bool read_option(command_line *line, char **argv, int *at, tw_error *error)
{
    const char *word = argv[*at], *value;
    for (size_t i = 0; i < OPTIONS_MAX_GROUPS; i++) {
        const option_group *group = &line->groups[i];
        for (const option *o = group->table; o && o->name; o++) {
            if (!spells(word, o, &value))
                continue;
            if (o->value && !value)
                value = argv[++*at];
            if (o->value && !value)
                return error_set(error, "%s needs a value: %s", word, o->value);
            return (o->read(value, (char *)group->settings + o->offset, error) &&
                    note_given(line, o, value, error)) ||
                   error_wrap(error, "--%s '%s': ", o->name, value ? value : "");
        }
    }
    return error_set(error, "unknown option '%s'", word);
}

bool options_parse(command_line *line, int argc, char **argv)
{
    line->name = argv[0];
    line->operands = argv + 1;
    line->operand_count = line->given_count = 0;
    line->status = STATUS_DONE;
    bool only_operands = false;
    for (int at = 1; at < argc; at++) {
        tw_error error;
        if (only_operands || argv[at][0] != '-' || !argv[at][1]) {
            line->operands[line->operand_count++] = argv[at];
            only_operands |= line->operand_ends_options;
        } else if (strcmp(argv[at], "--") == 0) {
            only_operands = true;
        } else if (strcmp(argv[at], "--help") == 0 || strcmp(argv[at], "-h") == 0) {
            print_help(line);
            return false;
        } else if (!read_option(line, argv, &at, &error)) {
            line->status = options_usage_error(line, "%s", error.text);
            return false;
        }
    }
    line->operands[line->operand_count] = NULL;
    if (line->operand_count < line->min_operands)
        line->status = options_usage_error(line, "missing %s", line->operand);
    else if (line->operand_count > line->max_operands)
        line->status =
            options_usage_error(line, "unexpected argument '%s'", line->operands[line->max_operands]);
    return line->status == STATUS_DONE;
}
