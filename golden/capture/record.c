/* tilewave capture: a device's pictures of some scenes, to be compared on another machine. */
#include <stdio.h>

#include "cli/commands.h"
#include "cli/progress.h"
#include "cli/shot.h"
#include "cli/survey.h"
#include "cli/testing/capture.h"
#include "cli/testing/run.h"
#include "cli/testing/scenes.h"

typedef struct capturer {
    const char *folder;
    char **operands;
    render_options options;
    shooter shooter;
    file_guard guard;
    golden_names paths;
    capture_scenes scenes; /* one for each path */
    size_t current;
    picture shot; /* of the current scene */
} capturer;

static const option capture_options[] = {
    {"output", 'o', "DIR", option_read_text, offsetof(capturer, folder), "the folder to write, or to add to"},
    {0},
};

static int store_shot(void *context, arena *a)
{
    capturer *c = context;
    tw_error error;
    return capture_add(a, c->folder, &c->shooter.info, &c->scenes, c->current, &c->shot, &c->guard, &error)
               ? STATUS_DONE
               : options_fail(&error);
}

static bool capture_current(capturer *c, progress *line)
{
    arena scratch = {0};
    tw_error error;
    const char *path = c->paths.data[c->current];
    progress_show(line, c->current, path);
    bool ok = shooter_take(&c->shooter, path, &c->options.stage, &scratch, &c->shot, NULL, &error);
    progress_clear(line);
    int status = ok ? run_guarded(store_shot, c) : options_fail(&error);
    arena_free(&scratch);
    return status == STATUS_DONE;
}

/* A folder that is not there yet holds nothing to lose. */
static bool guard_files(arena *a, capturer *c, tw_error *error)
{
    return guard_output(&c->guard, scenes_join(a, c->folder, CAPTURE_INDEX_NAME), error) &&
           survey_guard_named(&c->guard, &c->paths, &c->options, error) &&
           (!scenes_is_folder(c->folder) ||
            survey_guard_parts(&c->guard, &c->paths, &c->options.stage.scene, error));
}

/* A scene may be named twice, by itself and by its folder. */
static bool is_repeat(const capturer *c)
{
    for (size_t i = 0; i < c->current; i++) {
        if (strcmp(c->scenes.data[i].path, c->scenes.data[c->current].path) == 0)
            return true;
    }
    return false;
}

static int capture_all(void *context, arena *a)
{
    capturer *c = context;
    tw_error error;
    if (!scenes_of_operands(a, c->operands, &c->paths, &error) ||
        !survey_options(&c->paths, &c->options.stage.scene, &error) || !guard_files(a, c, &error) ||
        !shooter_open_alone(&c->shooter, &c->options, &error) ||
        !capture_start(a, c->folder, &c->shooter.info, &error))
        return options_fail(&error);

    c->scenes = capture_identify(a, c->folder, &c->paths);
    progress line = progress_start(c->paths.count);
    size_t captured = 0, total = 0;
    for (; c->current < c->paths.count; c->current++) {
        if (is_repeat(c))
            continue;
        total++;
        captured += capture_current(c, &line);
    }
    printf("captured %zu of %zu scenes on %s in %s\n", captured, total, c->shooter.info.name, c->folder);
    return captured == total ? STATUS_DONE : STATUS_BAD_INPUT;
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
    guard_free(&c.guard);
    return status;
}
