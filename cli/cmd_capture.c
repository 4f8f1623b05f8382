/* The command line of `tilewave capture`. golden/capture/record.c does the work. */
#include "cli/commands.h"
#include "cli/options/render_options.h"
#include "golden/capture/record.h"

static const option capture_options[] = {
    {"output", 'o', "DIR", option_read_text, offsetof(capture_settings, folder),
     "the folder to write, or to add to"},
    {0},
};

int cmd_capture(int argc, char **argv)
{
    capture_settings settings = {.options =
                                     render_settings_default(RENDER_DEFAULT_WIDTH, RENDER_DEFAULT_HEIGHT)};
    command_line line = {
        .usage = "SCENE... -o DIR [OPTION]...",
        .about =
            "Saves a device's picture of each scene, and the device's identity, for 'tilewave compare'.\n"
            "A SCENE may be a folder of scenes.",
        .examples = "  tilewave capture scenes --device gpu -o captures/laptop\n",
        .groups = {{capture_options, &settings}, RENDER_OPTION_GROUPS(&settings.options)},
        .operand = "SCENE",
        .min_operands = 1,
        .max_operands = SIZE_MAX};
    if (!options_parse(&line, argc, argv))
        return line.status;
    if (!settings.folder)
        return options_usage_error(&line, "missing -o DIR");
    settings.operands = line.operands;
    return capture_record(&settings);
}
