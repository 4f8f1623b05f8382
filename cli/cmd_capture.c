/* tilewave capture: a device's pictures of some scenes, to be compared on another machine. */
#include <stdio.h>

#include "base/file.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "cli/shot.h"
#include "cli/testing/capture.h"
#include "cli/testing/run.h"
#include "cli/testing/scenes.h"

typedef struct capturer {
    const char *folder;
    char **operands;
    render_options options;
    shooter shooter;
} capturer;

static const option capture_options[] = {
    {"output", 'o', "DIR", option_read_text, offsetof(capturer, folder), "the folder to write, or to add to"},
    {0},
};

static bool capture_scene(capturer *c, const char *scene_path, const char *picture_path, tw_error *error)
{
    arena scratch = {0};
    picture shot;
    bool ok = shooter_take(&c->shooter, scene_path, &c->options.stage, &scratch, &shot, NULL, error) &&
              file_make_parent(picture_path, error) && picture_write_png(picture_path, &shot, error);
    arena_free(&scratch);
    return ok;
}

static int capture_all(void *context, arena *a)
{
    capturer *c = context;
    golden_names scenes = {0};
    tw_error error;
    if (!scenes_of_operands(a, c->operands, &scenes, &error) ||
        !shooter_open(&c->shooter, c->options.device, &c->options.driver, &error) ||
        !capture_start(a, c->folder, &c->shooter.info, &error))
        return options_fail(&error);

    golden_names pictures = capture_name_pictures(a, c->folder, &scenes);
    progress line = progress_start(scenes.count);
    size_t captured = 0;
    for (size_t i = 0; i < scenes.count; i++) {
        progress_show(&line, i, scenes.data[i]);
        bool ok = capture_scene(c, scenes.data[i], pictures.data[i], &error);
        progress_clear(&line);
        if (!ok)
            options_fail(&error);
        captured += ok;
    }
    printf("captured %zu of %zu scenes on %s in %s\n", captured, scenes.count, c->shooter.info.name,
           c->folder);
    return captured == scenes.count ? STATUS_DONE : STATUS_BAD_INPUT;
}

int cmd_capture(int argc, char **argv)
{
    capturer c = {.options = render_options_default(RENDER_DEFAULT_WIDTH, RENDER_DEFAULT_HEIGHT),
                  .shooter.records_source = true};
    command_line line = {
        .usage = "SCENE... -o DIR [OPTION]...",
        .about =
            "Saves a device's picture of each scene, and the device's identity, for 'tilewave compare'.\n"
            "A SCENE may be a folder of scenes.",
        .examples = "  tilewave capture scenes --device gpu -o captures/laptop\n",
        .groups = {{capture_options, &c}, RENDER_OPTION_GROUPS(&c.options)},
        .operand = "SCENE",
        .min_operands = 1,
        .max_operands = SIZE_MAX};
    if (!options_parse(&line, argc, argv))
        return line.status;
    if (!c.folder)
        return options_usage_error(&line, "missing -o DIR");
    c.operands = line.operands;
    int status = run_guarded(capture_all, &c);
    shooter_close(&c.shooter);
    return status;
}
