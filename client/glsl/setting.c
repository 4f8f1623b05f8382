/* Parses NAME=VALUE settings, and tracks which of them a uniform has taken, so that a misspelt name is an
 * error. */
#include "client/glsl/setting.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "client/glsl/token.h"

static glsl_token name_of(const char *setting)
{
    return (glsl_token){setting, strcspn(setting, "=")};
}

static size_t find(const glsl_settings *settings, glsl_token name)
{
    size_t i = 0;
    while (i < settings->count && !glsl_token_equals(name_of(settings->items[i]), name))
        i++;
    return i;
}

/* Brackets mean nothing, so a value may be pasted from JSON. */
static bool read_numbers(const char *text, glsl_numbers *numbers)
{
    static const char separators[] = ", \t[]()";
    for (numbers->count = 0; *(text += strspn(text, separators)); numbers->count++) {
        glsl_token word = {text, strcspn(text, separators)};
        char *end;
        double value = strtod(text, &end);
        text += word.length;
        if (glsl_token_in(word, "true false"))
            value = glsl_token_is(word, "true");
        else if (end != text || !isfinite((float)value))
            return false;
        if (numbers->count == GLSL_MAX_SETTING_NUMBERS)
            return false;
        numbers->values[numbers->count] = value;
    }
    return numbers->count > 0;
}

bool glsl_settings_add(glsl_settings *settings, const char *setting, tw_error *error)
{
    glsl_token name = name_of(setting);
    glsl_numbers numbers;
    if (!name.length || !setting[name.length])
        return error_set(error, "expected NAME=VALUE, such as speed=2.5 or tint=1,0.5,0");
    if (!read_numbers(setting + name.length + 1, &numbers))
        return error_set(error, "expected true, false, or up to %d numbers with commas between them",
                         GLSL_MAX_SETTING_NUMBERS);
    size_t index = find(settings, name);
    if (index == GLSL_MAX_SETTINGS)
        return error_set(error, "at most %d uniforms can be set", GLSL_MAX_SETTINGS);
    settings->items[index] = setting;
    settings->count = MAX(settings->count, index + 1);
    return true;
}

const char *glsl_settings_take(const glsl_settings *settings, const char *name, glsl_setting_use *use,
                               glsl_numbers *numbers)
{
    glsl_token word = {name, strlen(name)};
    size_t length = strlen(use->offered);
    if (!glsl_token_in(word, use->offered))
        snprintf(use->offered + length, sizeof use->offered - length, "%s%s", length ? " " : "", name);
    size_t index = settings ? find(settings, word) : 0;
    if (!settings || index == settings->count)
        return NULL;
    use->taken |= (uint64_t)1 << index;
    read_numbers(settings->items[index] + word.length + 1, numbers);
    return settings->items[index];
}

bool glsl_settings_check_use(const glsl_settings *settings, const glsl_setting_use *use, const char *path,
                             tw_error *error)
{
    for (size_t i = 0; i < settings->count; i++) {
        if (!(use->taken >> i & 1))
            return error_set(error, "%s: --set: there is no uniform '%.*s' to set; %s%s", path,
                             GLSL_SPELL(name_of(settings->items[i])),
                             *use->offered ? "it has: " : "it has none of its own", use->offered);
    }
    return true;
}
