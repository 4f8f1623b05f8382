/* The command line of `tilewave render`. golden/render/sequence.c does the work. */
#include <unistd.h>

#include "cli/commands.h"
#include "cli/options/render_options.h"
#include "golden/render/sequence.h"

static bool read_frames(const char *value, void *field, tw_error *error)
{
    frame_range *range = field;
    const char *last = strchr(value, ':') ? strchr(value, ':') + 1 : "";
    range->is_set = option_scan_unsigned(&value, &range->first) && *value == ':' &&
                    option_scan_unsigned(&last, &range->last) && !*last && range->first <= range->last &&
                    range->last <= INT32_MAX;
    return range->is_set || error_set(error, "expected FIRST:LAST, such as 0:119");
}

static bool read_rate(const char *value, void *field, tw_error *error)
{
    return (option_read_number(value, field, error) && *(double *)field >= 0.001) ||
           error_set(error, "expected a number from 0.001 up");
}

static const option sequence_options[] = {
    {"output", 'o', "FILE", option_read_text, offsetof(frame_sequence, output),
     "the PNG to write, or - for raw RGBA"},
    {"frames", 0, "A:B", read_frames, offsetof(frame_sequence, frames),
     "frames A to B, both included; FILE holds %04d"},
    {"fps", 0, "N", read_rate, offsetof(frame_sequence, rate), "frames a second (default: 60)"},
    {0},
};

static int check_output(const command_line *line, const frame_sequence *f)
{
    if (!f->output)
        return options_usage_error(line, "missing -o OUT.png");
    tw_error error;
    if (!picture_check_name(f->output, &error))
        return options_usage_error(line, "%s", error.text);
    if (sequence_is_raw(f) && isatty(STDOUT_FILENO))
        return options_usage_error(line, "'-o -' writes raw pixels; pipe them to a program such as ffmpeg");
    if (f->frames.is_set && !sequence_is_raw(f) && !sequence_is_numbered(f))
        return options_usage_error(line, "with --frames, the output holds %%04d for the number, or is -");
    return STATUS_DONE;
}

int cmd_render(int argc, char **argv)
{
    render_settings options = render_settings_default(RENDER_DEFAULT_WIDTH, RENDER_DEFAULT_HEIGHT);
    frame_sequence f = {.rate = SCENE_FRAME_RATE};
    command_line line = {
        .usage = "SCENE -o OUT.png [OPTION]...",
        .about = "Draws a fragment shader (.frag, .glsl), a model (.gltf, .glb; with assimp also .obj,\n"
                 ".ply, .stl, .fbx) or a scene file (.scene.json), at 1280x720 unless the scene or --size\n"
                 "says otherwise.",
        .examples = "  tilewave render waves.frag --time 2.5 --channel 0=stone.jpg -o waves.png\n"
                    "  tilewave render helmet.glb --size 1920x1080 --device gpu -o helmet.png\n"
                    "  tilewave render fox.glb --animation Run --time 0.4 -o fox.png\n"
                    "  tilewave render waves.frag --frames 0:299 -o - |\n"
                    "      ffmpeg -f rawvideo -pix_fmt rgba -s 1280x720 -r 60 -i - waves.mp4\n",
        .groups = {{sequence_options, &f}, RENDER_OPTION_GROUPS(&options)},
        .operand = "SCENE",
        .min_operands = 1,
        .max_operands = 1};
    if (!options_parse(&line, argc, argv))
        return line.status;
    if (check_output(&line, &f) != STATUS_DONE)
        return STATUS_BAD_INPUT;

    tw_error error;
    return sequence_render(&f, &options, line.operands[0], &error) ? STATUS_DONE : process_fail(&error);
}
