/* `tilewave profiles` lists the built-in GPU profiles, shows one with its evidence, or measures the
 * profile of a device. client/measure/calibrate.c does the measuring. */
#include <stdlib.h>

#include "cli/commands.h"
#include "cli/options/options.h"
#include "client/measure/calibrate.h"
#include "client/setup/device_select.h"

typedef struct profiles_options {
    const char *device, *output;
    bool json;
} profiles_options;

static const option profiles_option_table[] = {
    {"measure", 0, "DEVICE", option_read_text, offsetof(profiles_options, device),
     "run probe shaders on a device, and write its profile"},
    {"output", 'o', "FILE", option_read_text, offsetof(profiles_options, output),
     "write the profile's file here"},
    {"json", 0, NULL, option_read_flag, offsetof(profiles_options, json), "print profiles as their files"},
    {0},
};

static void print_profile(const ir_profile *profile)
{
    printf("%s%s%s\n\n", profile->name, *profile->description ? ": " : "", profile->description);
    printf("%-18s %-10s %-9s %s\n", "TRAIT", "VALUE", "EVIDENCE", "NOTE");
    for (ir_profile_trait trait = 0; trait < IR_PROFILE_TRAIT_COUNT; trait++)
        printf("%-18s %-10s %-9s %s\n", ir_profile_traits[trait].key, ir_profile_get(profile, trait)->word,
               ir_evidence_words[profile->evidence[trait]], profile->notes[trait]);
}

static int column_width(const ir_profile *profile)
{
    size_t width = strlen(profile->name);
    for (ir_profile_trait trait = 0; trait < IR_PROFILE_TRAIT_COUNT; trait++)
        width = MAX(width, strlen(ir_profile_get(profile, trait)->word) + 1);
    return (int)width;
}

/* A row for each trait, and a column for each profile. */
static void print_table(const ir_profile *profiles, size_t count)
{
    static const char *const marks[IR_EVIDENCE_COUNT] = {
        [IR_ASSUMED] = "?", [IR_FROM_SOURCE] = "", [IR_MEASURED] = "!"};
    const ir_profile *end = profiles + count;
    for (const ir_profile *p = profiles; p < end; p++)
        printf("%-13s %s\n", p->name, p->description);
    printf("\n%-18s", "");
    for (const ir_profile *p = profiles; p < end; p++)
        printf(" %-*s", p + 1 < end ? column_width(p) : 0, p->name);
    for (ir_profile_trait trait = 0; trait < IR_PROFILE_TRAIT_COUNT; trait++) {
        printf("\n%-18s", ir_profile_traits[trait].key);
        for (const ir_profile *p = profiles; p < end; p++) {
            const char *word = ir_profile_get(p, trait)->word;
            printf(" %s%-*s", word, p + 1 < end ? column_width(p) - (int)strlen(word) : 0,
                   marks[p->evidence[trait]]);
        }
    }
    puts("\n\nEvidence: ? is assumed, ! is measured, and the rest is from a driver's source or a published "
         "model.\n"
         "'tilewave profiles NAME' shows the note on each value.");
}

static bool print_json_list(const ir_profile *profiles, size_t count, tw_error *error)
{
    for (size_t i = 0; i < count; i++) {
        puts(i ? "," : "[");
        if (!ir_profile_write(&profiles[i], stdout))
            return error_set(error, "tilewave: cannot write to standard output");
    }
    puts("]");
    return true;
}

static bool list_builtins(bool as_json, tw_error *error)
{
    size_t count = 0;
    while (ir_profile_builtin_name(count))
        count++;
    ir_profile *profiles = calloc(count + 1, sizeof *profiles);
    bool ok = profiles || error_set(error, "tilewave: out of memory");
    for (size_t i = 0; ok && i < count; i++)
        ok = ir_profile_load(ir_profile_builtin_name(i), &profiles[i], error);
    if (ok && as_json)
        ok = print_json_list(profiles, count, error);
    else if (ok)
        print_table(profiles, count);
    free(profiles);
    return ok;
}

static bool check_output(const profiles_options *options, const char *name, tw_error *error)
{
    overwrite_check overwrites = {0};
    bool ok = overwrite_add_output(&overwrites, options->output, error) &&
              (name ? device_declare_profile(&overwrites, name, error)
                    : device_declare_files(&overwrites, options->device, &(device_options){0}, error));
    overwrite_free(&overwrites);
    return ok;
}

static bool show(const profiles_options *options, const char *name, tw_error *error)
{
    ir_profile profile;
    if (!check_output(options, name, error) ||
        !(options->device ? calibrate_named(options->device, &profile, error)
                          : ir_profile_load(name, &profile, error)))
        return false;
    if (options->output && strcmp(options->output, "-") != 0)
        return ir_profile_save(&profile, options->output, error);
    if (options->device || options->output || options->json)
        return ir_profile_write(&profile, stdout) ||
               error_set(error, "tilewave: cannot write to standard output");
    print_profile(&profile);
    return true;
}

int cmd_profiles(int argc, char **argv)
{
    profiles_options options = {0};
    command_line line = {.usage = "[NAME|FILE] [OPTION]...",
                         .about = "Lists the GPUs that Tilewave can behave as, or shows one profile with the "
                                  "evidence for each trait.",
                         .examples = "  tilewave profiles mali\n"
                                     "  tilewave profiles mali,mediump=fp32 -o phone.json\n"
                                     "  tilewave profiles --measure gpu -o my-gpu.json\n",
                         .groups = {{profiles_option_table, &options}},
                         .max_operands = 1};
    if (!options_parse(&line, argc, argv))
        return line.status;
    const char *name = line.operand_count ? line.operands[0] : NULL;
    if (name && options.device)
        return options_usage_error(&line, "give a profile or --measure, not both");
    if (options.output && !name && !options.device)
        return options_usage_error(&line, "-o needs a profile or --measure");

    tw_error error;
    bool ok = name || options.device ? show(&options, name, &error) : list_builtins(options.json, &error);
    return ok ? STATUS_DONE : process_fail(&error);
}
