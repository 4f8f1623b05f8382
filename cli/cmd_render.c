/* The command line of `tilewave render`. golden/render/sequence.c does the work. */
#include <unistd.h>

#include "cli/commands.h"
#include "cli/options/render_options.h"
#include "golden/render/sequence.h"
#include "golden/render/video.h"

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
     "a .png, .jpg, .exr, .gif, .mp4 or .webm; or - for raw RGBA"},
    {"frames", 0, "A:B", read_frames, offsetof(frame_sequence, frames),
     "frames A to B, both included; a picture's name holds %04d"},
    {"fps", 0, "N", read_rate, offsetof(frame_sequence, rate),
     "frames a second (default: 60, and 50 in a GIF)"},
    {0},
};

static int check_output(const command_line *line, const frame_sequence *f)
{
    if (!f->output)
        return options_usage_error(line, "missing -o OUT.png");
    if (video_is_name(f->output))
        return STATUS_DONE;
    if (!picture_codec_for_name(f->output))
        return options_usage_error(line, "'%s' must end in .png, .jpg, .exr, .gif, .mp4 or .webm", f->output);
    if (sequence_is_raw(f) && isatty(STDOUT_FILENO))
        return options_usage_error(line, "'-o -' writes raw pixels; pipe them to a program such as ffmpeg");
    if (f->frames.is_set && !sequence_is_raw(f) && !sequence_is_numbered(f))
        return options_usage_error(line, "with --frames, the output holds %%04d for the number, or is -");
    return STATUS_DONE;
}

/* An EXR holds floats. Only a PNG and raw pixels have a choice. */
static int settle_depth(const command_line *line, const frame_sequence *f, player_settings *settings)
{
    picture_codec codec = picture_codec_for_name(f->output);
    picture_depth *depth = &settings->scene.picture.depth,
                  least = codec == PICTURE_EXR ? PICTURE_FLOATS : PICTURE_8_BITS;
    picture_depth most = sequence_is_raw(f) ? PICTURE_FLOATS : codec == PICTURE_PNG ? PICTURE_16_BITS : least;
    if (!settings->depth_is_set)
        *depth = least;
    if (*depth < least || *depth > most)
        return options_usage_error(line,
                                   "'%s' cannot have %u bits a channel; a PNG has 8 or 16, and an EXR 32",
                                   f->output, picture_bit_depth(*depth));
    return STATUS_DONE;
}

int cmd_render(int argc, char **argv)
{
    render_settings options = render_settings_default(RENDER_DEFAULT_WIDTH, RENDER_DEFAULT_HEIGHT);
    frame_sequence f = {0};
    command_line line = {
        .usage = "SCENE -o OUT.png [OPTION]...",
        .about = "Draws a fragment shader (.frag, .glsl, .hlsl, .spv), a Shadertoy export (.json), a model "
                 "(.gltf,\n"
                 ".glb; with assimp also .obj, .ply, .stl, .fbx) or a scene file (.scene.json), at 1280x720 "
                 "unless\n"
                 "the scene or --size says otherwise. Videos need ffmpeg.",
        .examples =
            "  tilewave render waves.frag --time 2.5 --channel 0=stone.jpg -o waves.png\n"
            "  tilewave render waves.frag --frames 0:299 -o waves.mp4\n"
            "  tilewave render fox.glb --animation Run --time 0.4 -o fox.png\n"
            "  tilewave render helmet.glb --environment park.hdr --shadows --turntable -o helmet.webm\n",
        .groups = {{sequence_options, &f},
                   {picture_option_table, &options.player},
                   RENDER_OPTION_GROUPS(&options)},
        .operand = "SCENE",
        .min_operands = 1,
        .max_operands = 1};
    if (!options_parse(&line, argc, argv))
        return line.status;
    if (check_output(&line, &f) != STATUS_DONE || settle_depth(&line, &f, &options.player) != STATUS_DONE)
        return STATUS_BAD_INPUT;
    f.rate = f.rate ?: video_usual_rate(f.output);

    tw_error error;
    return sequence_render(&f, &options, line.operands[0], &error) ? STATUS_DONE : process_fail(&error);
}
