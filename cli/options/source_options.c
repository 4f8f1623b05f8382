/* Checks macros and folders as they are given, so that a bad one is a usage error. */
#include "cli/options/source_options.h"

#include <sys/stat.h>

#include "client/glsl/setting.h"
#include "client/glsl/token.h"

static bool read_macro(const char *value, void *field, tw_error *error)
{
    glsl_token name = glsl_token_at(value);
    if (name.start != value || !glsl_token_is_word(name) || !strchr("=(", value[name.length]) ||
        strpbrk(value, "\r\n"))
        return error_set(error, "expected NAME or NAME=VALUE, on one line");
    return option_read_list(value, field, error);
}

static bool read_folder(const char *value, void *field, tw_error *error)
{
    struct stat info;
    if (stat(value, &info) != 0 || !S_ISDIR(info.st_mode))
        return error_set(error, "there is no such folder");
    return option_read_list(value, field, error);
}

const option source_option_table[] = {
    {"define", 'D', "NAME[=VALUE]", read_macro, offsetof(glsl_settings, macros),
     "define a macro; may be repeated"},
    {"include", 'I', "DIR", read_folder, offsetof(glsl_settings, include_folders),
     "look for includes here too; may be repeated"},
    {0},
};
