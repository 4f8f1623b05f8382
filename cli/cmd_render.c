/* The command line of `tilewave render`. golden/render/sequence.c does the work. */
#include <strings.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/options/render_options.h"
#include "client/setup/device_select.h"
#include "golden/explain/explain.h"
#include "golden/render/sequence.h"
#include "golden/render/video.h"

static bool read_rate(const char *value, void *field, tw_error *error)
{
    return (option_read_number(value, field, error) && *(double *)field >= 0.001) ||
           error_set(error, "expected a number from 0.001 up");
}

static const option sequence_options[] = {
    {"output", 'o', "FILE", option_read_text, offsetof(frame_sequence, output),
     "a .png, .jpg, .exr, .gif, .mp4 or .webm; or - for raw RGBA"},
    {"frames", 0, "A:B", option_read_frames, offsetof(frame_sequence, frames),
     "frames A to B, both included; a picture's name holds %04d"},
    {"fps", 0, "N", read_rate, offsetof(frame_sequence, rate),
     "frames a second (default: 60, and 50 in a GIF)"},
    {0},
};

static bool read_shown(const char *value, void *field, tw_error *error)
{
    return explain_read_shown(value, field, error);
}

static bool read_range(const char *value, void *field, tw_error *error)
{
    explain_shown *shown = field;
    shown->has_range = text_read_numbers(value, shown->range, 2) == 2 && shown->range[0] != shown->range[1];
    return shown->has_range || error_set(error, "expected two different numbers, such as -1,1");
}

static const option show_options[] = {
    {"show", 0, "FILE:LINE[:NAME]", read_shown, 0, "draw that line's value in place of the colour"},
    {"range", 0, "BLACK,WHITE", read_range, 0, "the shown values that are black and white"},
    {0},
};

static bool read_target(const char *value, void *field, tw_error *error)
{
    *(bool *)field = strcmp(value, device_target(DEVICE_SIMULATOR)) == 0;
    return *(bool *)field || strcmp(value, "cpu") == 0 ||
           error_set(error, "expected cpu or gfx1100, which is the GPU that has a simulator");
}

static const option target_options[] = {
    {"target", 0, "NAME", read_target, offsetof(device_options, has_target),
     "cpu (the default), or gfx1100: run the shaders' machine code on the simulator"},
    {0},
};

typedef struct showing {
    explain_shown shown;
    const render_settings *options;
    const char *path, *output;
} showing;

static int show(void *context, arena *a)
{
    const showing *s = context;
    tw_error error;
    return explain_show(a, s->path, s->options, &s->shown, s->output, &error) ? STATUS_DONE
                                                                              : process_fail(&error);
}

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
    showing s = {.options = &options};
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
                   {show_options, &s.shown},
                   {picture_option_table, &options.player},
                   RENDER_OPTION_GROUPS(&options),
                   {target_options, &options.driver},
                   {gpu_option_table, &options.driver}},
        .operand = "SCENE",
        .min_operands = 1,
        .max_operands = 1};
    if (!options_parse(&line, argc, argv))
        return line.status;
    if (check_output(&line, &f) != STATUS_DONE || settle_depth(&line, &f, &options.player) != STATUS_DONE)
        return STATUS_BAD_INPUT;
    if (options.driver.has_target &&
        (strcasecmp(options.device, "tilewave") != 0 || s.shown.request.shown_line))
        return options_usage_error(&line, "--target gfx1100 does not go with --device or --show");
    if (options.driver.has_target)
        options.device = DEVICE_SIMULATOR;
    s.path = line.operands[0];
    s.output = f.output;
    if (s.shown.request.shown_line)
        return f.frames.is_set || video_is_name(f.output) || sequence_is_raw(&f)
                   ? options_usage_error(&line, "--show draws one picture, into a file")
                   : process_run_with_arena(show, &s);
    if (s.shown.has_range)
        return options_usage_error(&line, "--range needs --show");
    f.rate = f.rate ?: video_usual_rate(f.output);

    tw_error error;
    return sequence_render(&f, &options, line.operands[0], &error) ? STATUS_DONE : process_fail(&error);
}
