/* The command line of `tilewave compare`. golden/capture/compare.c does the work. */
#include "cli/commands.h"
#include "cli/options/output_options.h"
#include "cli/options/render_options.h"
#include "golden/capture/compare.h"

static const option compare_options[] = {
    {"against", 0, "DEVICE|DIR", option_read_list, offsetof(golden_compare_settings, against),
     "another device, or a folder from 'tilewave capture'; may be repeated"},
    {0},
};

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
                    "  tilewave compare water.scene.json --against captures/laptop\n",
        .groups = {{compare_options, &settings},
                   {output_option_table, &settings.outputs},
                   RENDER_OPTION_GROUPS(&settings.options)},
        .operand = "SCENE",
        .min_operands = 1,
        .max_operands = SIZE_MAX};
    if (!options_parse(&line, argc, argv))
        return line.status;
    if (!settings.against.count)
        return options_usage_error(&line, "missing --against DEVICE|DIR");
    settings.operands = line.operands;
    return golden_compare(&settings);
}
