/* The command line of `tilewave view`. client/viewer/ has the window. */
#include "cli/commands.h"
#include "cli/options/render_options.h"
#include "client/viewer/viewer.h"

int cmd_view(int argc, char **argv)
{
    render_settings options = render_settings_default(960, 540);
    command_line line = {
        .usage = "SCENE [OPTION]...",
        .about =
            "Plays a shader or a model in a window, and reloads it when one of its files is saved.\n"
            "The title shows the frame rate, and the pixel under the pointer.\n\n"
            "  click       trace that pixel         space         pause\n"
            "  drag        orbit, or move iMouse    left, right   half a second back or on\n"
            "  right drag  pan                      , .           one frame back or on\n"
            "  wheel       zoom                     R             back to the start\n"
            "  S           save a screenshot        Q, Esc        quit\n\n"
            "Hold Ctrl for the keys if the scene reads the keyboard, and for a trace if it has feedback.",
        .examples = "  tilewave view waves.frag --size 640x360\n",
        .groups = {RENDER_OPTION_GROUPS(&options)},
        .operand = "SCENE",
        .min_operands = 1,
        .max_operands = 1};
    if (!options_parse(&line, argc, argv))
        return line.status;

    tw_error error;
    device *d = device_open_sole(options.device, &options.driver, &error);
    bool ok = d && viewer_run(d, line.operands[0], &options, &error);
    device_close(d);
    return ok ? STATUS_DONE : process_fail(&error);
}
