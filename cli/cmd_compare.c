/* The command line of `tilewave compare`. golden/capture/compare.c does the work. */
#include "cli/commands.h"
#include "cli/options/output_options.h"
#include "cli/options/render_options.h"
#include "client/setup/device_select.h"
#include "golden/capture/compare.h"

static const option compare_options[] = {
    {"against", 0, "DEVICE|DIR", option_read_list, offsetof(golden_compare_settings, against),
     "another device, or a folder from 'tilewave capture'; may be repeated"},
    {0},
};

/* Replaces profile:all by each built-in profile but the first, which is `portable`. */
static bool expand_all_profiles(arena *a, string_list *against)
{
    string_list given = *against;
    against->count = 0;
    for (size_t i = 0; i < given.count; i++) {
        bool is_all = strcmp(given.items[i], "profile:all") == 0;
        for (size_t k = 1; is_all ? ir_profile_builtin_name(k) != NULL : k == 1; k++) {
            const char *spelling =
                is_all ? arena_printf(a, "profile:%s", ir_profile_builtin_name(k)) : given.items[i];
            if (!spelling || against->count == STRING_LIST_CAPACITY)
                return false;
            against->items[against->count++] = spelling;
        }
    }
    return true;
}

int cmd_compare(int argc, char **argv)
{
    golden_compare_settings settings = {
        .options = render_settings_default(RENDER_DEFAULT_WIDTH, RENDER_DEFAULT_HEIGHT)};
    command_line line = {
        .usage = "SCENE... --against DEVICE|DIR... [OPTION]...",
        .about =
            "Renders each scene on Tilewave and on another device, and sorts the differences into rounding,\n"
            "edge coverage and real ones. Only the last fail, and come with the findings of 'check' that "
            "fall on\n"
            "them, and against profile:NAME with the traits that cause them. A SCENE may be a folder of "
            "scenes.",
        .examples = "  tilewave compare scenes --against gpu --report report\n"
                    "  tilewave compare water.frag --against profile:mali --against profile:adreno\n"
                    "  tilewave compare water.frag --against profile:all\n"
                    "  tilewave compare water.frag --against target:gfx1100\n"
                    "  tilewave compare water.scene.json --against captures/laptop\n",
        .groups = {{compare_options, &settings},
                   {output_option_table, &settings.outputs},
                   RENDER_OPTION_GROUPS(&settings.options),
                   {gpu_option_table, &settings.options.driver}},
        .operand = "SCENE",
        .min_operands = 1,
        .max_operands = SIZE_MAX};
    if (!options_parse(&line, argc, argv))
        return line.status;
    if (!settings.against.count)
        return options_usage_error(&line, "missing --against DEVICE|DIR");
    settings.operands = line.operands;
    for (size_t i = 0; i < settings.against.count; i++)
        settings.options.driver.has_target |= device_target(settings.against.items[i]) != NULL;
    arena memory = {0};
    int status = expand_all_profiles(&memory, &settings.against)
                     ? golden_compare(&settings)
                     : options_usage_error(&line, "--against names too many devices");
    arena_free(&memory);
    return status;
}
