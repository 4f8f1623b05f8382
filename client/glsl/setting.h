/* What the command line tells the shader compiler: the values of uniforms, macros, and folders of includes.
 */
#pragma once

#include "base/error.h"
#include "base/string_list.h"

enum {
    GLSL_MAX_SETTINGS = 64,
    GLSL_MAX_SETTING_NUMBERS = 256
};

/* The texts outlive it. */
typedef struct glsl_settings {
    const char *items[GLSL_MAX_SETTINGS]; /* from --set, each NAME=VALUE */
    size_t count;
    string_list macros;          /* from -D, each NAME or NAME=VALUE */
    string_list include_folders; /* from -I */
    bool asks_webgl;             /* for the lines of a Shadertoy shader that WebGL 2 would refuse */
} glsl_settings;

/* true and false are 1 and 0. */
typedef struct glsl_numbers {
    double values[GLSL_MAX_SETTING_NUMBERS];
    size_t count;
} glsl_numbers;

/* Which settings a shader's uniforms took, and which names they could have taken. */
typedef struct glsl_setting_use {
    uint64_t taken; /* a bit for each */
    char offered[256];
    bool has_source; /* some shader was compiled from text, where -D and -I apply */
} glsl_setting_use;

/* Checks the form, and adds the setting in place of any earlier one of its name. */
bool glsl_settings_add(glsl_settings *settings, const char *setting, tw_error *error);
/* Notes a uniform in `use`. Returns its setting, with the numbers filled in, or NULL. `settings` may be NULL.
 */
const char *glsl_settings_take(const glsl_settings *settings, const char *name, glsl_setting_use *use,
                               glsl_numbers *numbers);
/* Fails on the first setting that no uniform took. */
bool glsl_settings_check_use(const glsl_settings *settings, const glsl_setting_use *use, const char *path,
                             tw_error *error);
