/* Loads the scene once, checks that no output would overwrite an input, and then draws and writes one
 * frame at a time. */
#include "golden/render/sequence.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/os/file.h"
#include "base/os/progress.h"
#include "golden/render/renderer.h"

bool sequence_is_raw(const frame_sequence *f)
{
    return strcmp(f->output, "-") == 0;
}

/* Replaces the first %d, or %04d and the like. False if there is none. */
static bool number_path(const char *pattern, uint32_t number, char path[PATH_MAX])
{
    for (const char *percent = strchr(pattern, '%'); percent; percent = strchr(percent + 1, '%')) {
        const char *end = percent + 1 + strspn(percent + 1, "0123456789");
        unsigned long width = strtoul(percent + 1, NULL, 10);
        if (*end == 'd' && width < NAME_MAX) {
            snprintf(path, PATH_MAX, "%.*s%0*u%s", (int)(percent - pattern), pattern, (int)width, number,
                     end + 1);
            return true;
        }
    }
    return false;
}

bool sequence_is_numbered(const frame_sequence *f)
{
    char path[PATH_MAX];
    return number_path(f->output, 0, path);
}

/* Where a frame goes; for a single frame, the output as it is. */
static const char *frame_path(const frame_sequence *f, uint32_t number, char numbered[PATH_MAX])
{
    return f->frames.is_set && number_path(f->output, number, numbered) ? numbered : f->output;
}

/* A mistyped -o must not replace the scene, or one of its textures, with a picture. */
static bool check_outputs(const frame_sequence *f, const render_settings *options, const scene *s,
                          tw_error *error)
{
    overwrite_check overwrites = {0};
    bool ok = golden_declare_scene_files(&overwrites, s, error) &&
              device_declare_files(&overwrites, options->device, &options->driver, error);
    for (uint32_t number = f->frames.first; ok && !sequence_is_raw(f) && number <= f->frames.last; number++) {
        char numbered[PATH_MAX];
        ok = overwrite_add_output(&overwrites, frame_path(f, number, numbered), error);
    }
    overwrite_free(&overwrites);
    return ok;
}

static bool write_frame(const frame_sequence *f, const char *path, const picture *rendered, tw_error *error)
{
    if (!sequence_is_raw(f))
        return (!f->frames.is_set || file_make_parent(path, error)) &&
               picture_write_png(path, rendered, error);
    if (fwrite(rendered->pixels, picture_byte_count(rendered), 1, stdout) == 1)
        return true;
    clearerr(stdout); /* so that it is reported once */
    return error_set(error, "cannot write to standard output: %s", strerror(errno));
}

bool sequence_render(const frame_sequence *f, const render_settings *options, const char *scene_path,
                     tw_error *error)
{
    player s;
    golden_renderer target = {0};
    bool ok = player_load(&s, scene_path, &options->player, error) &&
              check_outputs(f, options, &s.scene, error) &&
              golden_renderer_open_sole(&target, options, error) && player_prepare(&s, target.device, error);

    arena memory = {0};
    picture rendered;
    char numbered[PATH_MAX];
    const char *path = NULL;
    progress line = progress_start((size_t)f->frames.last - f->frames.first + 1);
    for (uint32_t number = f->frames.first; ok && number <= f->frames.last; number++) {
        if (f->frames.is_set)
            progress_show(&line, number - f->frames.first, scene_path);
        arena_reset(&memory);
        path = frame_path(f, number, numbered);
        scene_frame frame = scene_frame_at(s.time + number / f->rate, f->rate);
        ok = golden_render_frame(&target, &s, &frame, &memory, &rendered, error) &&
             (number == f->frames.last || write_frame(f, path, &rendered, error));
    }
    progress_clear(&line);
    /* The last frame is encoded after the device's memory is given back, which lowers the peak of a still. */
    player_close(&s);
    golden_renderer_close(&target);
    ok = ok && (!path || write_frame(f, path, &rendered, error));
    arena_free(&memory);
    return ok;
}
