/* Renders each scene and adds its picture to the capture at once. A scene that fails is reported, and the
 * others are still captured. */
#include "golden/capture/record.h"

#include <stdio.h>

#include "base/os/progress.h"
#include "base/process/process.h"
#include "golden/capture/capture.h"
#include "golden/render/preflight.h"
#include "golden/render/renderer.h"
#include "golden/run/scenes.h"

typedef struct capturer {
    capture_settings settings;

    golden_renderer renderer;
    overwrite_check overwrites;
    golden_names paths;
    capture_scenes scenes; /* one for each path */
    size_t current;
    picture rendered; /* of the current scene */
} capturer;

static int store_picture(void *context, arena *a)
{
    capturer *c = context;
    tw_error error;
    return capture_add(a, c->settings.folder, &c->renderer.info, &c->scenes, c->current, &c->rendered,
                       &c->overwrites, &error)
               ? STATUS_DONE
               : process_fail(&error);
}

static bool capture_current(capturer *c, progress *line)
{
    arena scratch = {0};
    tw_error error;
    const char *path = c->paths.data[c->current];
    progress_show(line, c->current, path);
    bool ok = golden_render_scene(&c->renderer, path, &c->settings.options.player, &scratch, &c->rendered,
                                  NULL, &error);
    progress_clear(line);
    int status = ok ? process_run_with_arena(store_picture, c) : process_fail(&error);
    arena_free(&scratch);
    return status == STATUS_DONE;
}

/* A folder that is not there yet holds nothing to lose. */
static bool declare_files(arena *a, capturer *c, tw_error *error)
{
    return overwrite_add_output(&c->overwrites, scenes_join(a, c->settings.folder, CAPTURE_INDEX_NAME),
                                error) &&
           preflight_declare_named(&c->overwrites, &c->paths, &c->settings.options, error) &&
           (!scenes_is_folder(c->settings.folder) ||
            preflight_declare_parts(&c->overwrites, &c->paths, &c->settings.options.player.scene, error));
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
    if (!scenes_of_operands(a, c->settings.operands, &c->paths, &error) ||
        !preflight_check_options(&c->paths, &c->settings.options.player.scene, &error) ||
        !declare_files(a, c, &error) ||
        !golden_renderer_open_sole(&c->renderer, &c->settings.options, &error) ||
        !capture_start(a, c->settings.folder, &c->renderer.info, &error))
        return process_fail(&error);

    c->scenes = capture_identify(a, c->settings.folder, &c->paths);
    progress line = progress_start(c->paths.count);
    size_t captured = 0, total = 0;
    for (; c->current < c->paths.count; c->current++) {
        if (is_repeat(c))
            continue;
        total++;
        captured += capture_current(c, &line);
    }
    printf("captured %zu of %zu scenes on %s in %s\n", captured, total, c->renderer.info.name,
           c->settings.folder);
    return captured == total ? STATUS_DONE : STATUS_BAD_INPUT;
}

int capture_record(const capture_settings *settings)
{
    capturer c = {.settings = *settings, .renderer.records_source = true};
    int status = process_run_with_arena(capture_all, &c);
    golden_renderer_close(&c.renderer);
    overwrite_free(&c.overwrites);
    return status;
}
