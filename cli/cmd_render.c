/* tilewave render: one frame of a scene, as a PNG. */
#include <sys/stat.h>

#include "cli/commands.h"
#include "cli/render_options.h"

static const option output_option[] = {
    {"output", 'o', "FILE", option_read_text, 0, "the PNG to write"},
    {0},
};

/* A slip of the keyboard must not replace the scene, or one of its textures, with the picture. */
static bool check_not_an_input(const scene *s, const char *output, tw_error *error)
{
    struct stat written, read;
    if (stat(output, &written) != 0)
        return true;
    array_foreach (input, &s->files) {
        if (stat(*input, &read) == 0 && read.st_dev == written.st_dev && read.st_ino == written.st_ino)
            return error_set(error, "%s: the scene reads this file, so it cannot be the output", output);
    }
    return true;
}

static bool render(const render_options *options, const char *path, const char *output, tw_error *error)
{
    stage s;
    device *d = NULL;
    if (stage_load(&s, path, &options->stage, error) && check_not_an_input(&s.scene, output, error))
        d = driver_open(options->device, &options->driver, error);
    arena memory = {0};
    scene_frame frame = scene_frame_at(options->time);
    picture shot;
    bool ok =
        d && stage_prepare(&s, d, &options->stage, error) && stage_shoot(&s, &frame, &memory, &shot, error);
    /* The device's memory is given back before encoding takes more. */
    stage_close(&s);
    device_close(d);
    ok = ok && picture_write_png(output, &shot, error);
    arena_free(&memory);
    return ok;
}

int cmd_render(int argc, char **argv)
{
    render_options options = render_options_default(1280, 720);
    const char *output = NULL;
    command_line line = {
        .usage = "SCENE -o OUT.png [OPTION]...",
        .about = "Draws one frame of a fragment shader (.frag, .glsl) or a glTF model (.gltf, .glb),\n"
                 "at 1280x720 unless --size says otherwise.",
        .examples = "  tilewave render waves.frag --time 2.5 --channel 0=stone.jpg -o waves.png\n"
                    "  tilewave render helmet.glb --size 1920x1080 --device gpu -o helmet.png\n",
        .groups = {{output_option, &output}, RENDER_OPTION_GROUPS(&options)},
        .operand = "SCENE",
        .min_operands = 1,
        .max_operands = 1};
    if (!options_parse(&line, argc, argv))
        return line.status;
    if (!output)
        return options_usage_error(&line, "missing -o OUT.png");
    if (scene_is_scene_file(output))
        return options_usage_error(&line, "the output is a PNG, but '%s' is the name of a scene", output);

    tw_error error;
    return render(&options, line.operands[0], output, &error) ? STATUS_DONE : options_fail(&error);
}
