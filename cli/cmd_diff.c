/* The command line of `tilewave diff`. golden/run/diff.c does the work. */
#include "cli/commands.h"
#include "cli/options/output_options.h"
#include "golden/run/diff.h"

static bool read_amount(const char *value, void *field, tw_error *error)
{
    return (option_scan_unsigned(&value, field) && !*value) || error_set(error, "expected a whole number");
}

static const option diff_options[] = {
    {"output", 'o', "HEAT", option_read_text, offsetof(golden_diff_settings, heat),
     "the heat map to write; for folders, a folder of them"},
    {"levels", 0, "N", read_amount, offsetof(golden_diff_settings, levels),
     "tolerate errors of up to N levels in 255 (default: 0)"},
    {"pixels", 0, "N", read_amount, offsetof(golden_diff_settings, pixels),
     "tolerate N pixels with larger errors (default: 0)"},
    {"ignore-transparent", 0, NULL, option_read_flag, offsetof(golden_diff_settings, ignores_transparent),
     "colour under an alpha of 0 does not count"},
    {0},
};

int cmd_diff(int argc, char **argv)
{
    golden_diff_settings settings = {0};
    command_line line = {
        .usage = "A.png B.png [OPTION]...",
        .about = "Compares the pixels of two pictures, or of the PNGs and EXRs in two folders.\n"
                 "Prints the differing pixels, the largest error, PSNR and FLIP, a perceptual metric.",
        .examples = "  tilewave diff before.png after.png -o heat.png\n"
                    "  tilewave diff expected/ actual/ --report report\n",
        .groups = {{diff_options, &settings}, {output_option_table, &settings.outputs}},
        .operand = "two pictures or two folders",
        .min_operands = 2,
        .max_operands = 2};
    if (!options_parse(&line, argc, argv))
        return line.status;
    settings.sides[0] = line.operands[0];
    settings.sides[1] = line.operands[1];
    return golden_diff(&settings);
}
