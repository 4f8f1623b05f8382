/* The command line of `tilewave view`. client/viewer/ has the window. */
#include "cli/commands.h"
#include "cli/options/render_options.h"
#include "client/viewer/viewer.h"

int cmd_view(int argc, char **argv)
{
    render_settings options = render_settings_default(960, 540);
    command_line line = {
        .usage = "SCENE [OPTION]...",
        .about = "Plays a shader or a model in a window, and reloads it when one of its files is saved.\n"
                 "The title shows the frame rate.\n\n"
                 "  drag    orbit, or move iMouse     space   pause\n"
                 "  wheel   zoom                      R       back to the start\n"
                 "  Q, Esc  quit\n\n"
                 "Where the scene reads the keyboard, hold Ctrl for space, R and Q.",
        .examples = "  tilewave view waves.frag --size 640x360\n",
        .groups = {RENDER_OPTION_GROUPS(&options)},
        .operand = "SCENE",
        .min_operands = 1,
        .max_operands = 1};
    if (!options_parse(&line, argc, argv))
        return line.status;

    tw_error error;
    device *d = device_open_sole(options.device, &options.driver, &error);
    bool ok = d && viewer_run(d, line.operands[0], &options.player, &error);
    device_close(d);
    return ok ? STATUS_DONE : process_fail(&error);
}
