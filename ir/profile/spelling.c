/* How a profile is named on a command line or in the environment. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/os/file.h"
#include "ir/profile/internal.h"

const char *ir_profile_builtin_name(size_t index)
{
    const profile_builtin *builtin = profile_builtins;
    while (builtin->name && index--)
        builtin++;
    return builtin->name;
}

static bool starts_with_builtin(const char *spelling)
{
    size_t length = strcspn(spelling, ",");
    for (const profile_builtin *builtin = profile_builtins; builtin->name; builtin++) {
        if (strlen(builtin->name) == length && strncmp(spelling, builtin->name, length) == 0)
            return true;
    }
    return false;
}

static bool load_file(const char *path, ir_profile *profile, tw_error *error)
{
    arena memory = {0};
    const char *text = file_read_text(&memory, path, error);
    bool ok = text && ir_profile_parse(text, path, profile, error);
    arena_free(&memory);
    return ok;
}

static bool load_changed_builtin(const char *spelling, ir_profile *profile, tw_error *error)
{
    ir_profile_spelling copy;
    snprintf(copy.text, sizeof copy.text, "%s", spelling);
    char *rest = copy.text;
    if (!profile_find_builtin(strsep(&rest, ","), profile, error))
        return false;
    for (char *word; (word = strsep(&rest, ","));) {
        const char *key = strsep(&word, "=");
        ir_profile_trait trait;
        if (!word)
            return error_set(error, "expected TRAIT=VALUE, not '%s'", key);
        if (!profile_find_trait(key, &trait, error) || !profile_set_trait(profile, trait, word, error))
            return false;
    }
    return true;
}

static const char report_key[] = ",device=";

/* Whether the text starts with a comma, a trait's key and an equals sign. */
static bool starts_with_change(const char *text)
{
    for (size_t i = 0; *text == ',' && i < IR_PROFILE_TRAIT_COUNT; i++) {
        size_t length = strlen(ir_profile_traits[i].key);
        if (strncmp(text + 1, ir_profile_traits[i].key, length) == 0 && text[1 + length] == '=')
            return true;
    }
    return false;
}

/* A comma does not end the path, since vulkaninfo puts commas in the names of its files. */
ir_profile_spelling ir_profile_split_report(const char *spelling, char report[PATH_MAX])
{
    const char *key = strstr(spelling, report_key) ?: spelling + strlen(spelling);
    const char *path = *key ? key + strlen(report_key) : key, *end = path;
    while (*end && !starts_with_change(end))
        end++;
    snprintf(report, PATH_MAX, "%.*s", (int)(end - path), path);
    ir_profile_spelling rest;
    snprintf(rest.text, sizeof rest.text, "%.*s%s", (int)(key - spelling), spelling, end);
    return rest;
}

static bool load_traits(const char *spelling, ir_profile *profile, tw_error *error)
{
    bool is_path = !starts_with_builtin(spelling) && (strpbrk(spelling, "/.") || access(spelling, F_OK) == 0);
    return is_path ? load_file(spelling, profile, error) : load_changed_builtin(spelling, profile, error);
}

bool ir_profile_load(const char *spelling, ir_profile *profile, tw_error *error)
{
    if (!spelling || !*spelling)
        spelling = ir_portable_profile.name;
    if (strlen(spelling) >= sizeof(ir_profile_spelling))
        return error_set(error, "it is too long for the name of a profile");
    char report[PATH_MAX];
    if (!load_traits(ir_profile_split_report(spelling, report).text, profile, error))
        return false;
    if (strstr(spelling, report_key) && !realpath(report, profile->device_report))
        return error_set(error, "device=%s: cannot open: %s", report, strerror(errno));
    return true;
}

bool ir_profile_from_config(const tw_config *config, ir_profile *profile, tw_error *error)
{
    return ir_profile_load(config->profile, profile, error) || error_wrap(error, "TILEWAVE_PROFILE: ");
}

bool ir_profile_choose(const char *spelling, ir_profile *profile, tw_error *error)
{
    tw_config config = config_read();
    return spelling ? ir_profile_load(spelling, profile, error)
                    : ir_profile_from_config(&config, profile, error);
}

/* Returns how many changes it took. */
static unsigned spell_from(const ir_profile *base, const ir_profile *profile, ir_profile_spelling *spelling)
{
    unsigned changes = 0;
    snprintf(spelling->text, sizeof spelling->text, "%s", base->name);
    for (ir_profile_trait trait = 0; trait < IR_PROFILE_TRAIT_COUNT; trait++) {
        if (base->values[trait] == profile->values[trait])
            continue;
        size_t length = strlen(spelling->text);
        snprintf(spelling->text + length, sizeof spelling->text - length, ",%s=%s",
                 ir_profile_traits[trait].key, ir_profile_get(profile, trait)->word);
        changes++;
    }
    return changes;
}

ir_profile_spelling ir_profile_spell(const ir_profile *profile)
{
    ir_profile_spelling shortest, spelling;
    unsigned fewest = spell_from(&ir_portable_profile, profile, &shortest);
    for (const profile_builtin *builtin = profile_builtins; builtin->name && fewest; builtin++) {
        ir_profile base;
        tw_error error;
        if (!profile_find_builtin(builtin->name, &base, &error))
            continue;
        unsigned changes = spell_from(&base, profile, &spelling);
        if (changes < fewest || (changes == fewest && strcmp(base.name, profile->name) == 0)) {
            fewest = changes;
            shortest = spelling;
        }
    }
    return shortest;
}

ir_profile_spelling ir_profile_spell_whole(const ir_profile *profile)
{
    ir_profile_spelling spelling = ir_profile_spell(profile);
    size_t length = strlen(spelling.text);
    if (*profile->device_report)
        snprintf(spelling.text + length, sizeof spelling.text - length, "%s%s", report_key,
                 profile->device_report);
    return spelling;
}
