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
#include "client/scene/rig.h"
#include "golden/render/renderer.h"
#include "golden/render/video.h"

enum {
    USUAL_VIDEO_SECONDS = 5,
    LONGEST_USUAL_VIDEO_SECONDS = 60
};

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

const char *sequence_frame_path(const frame_sequence *f, uint32_t number, char numbered[PATH_MAX])
{
    return f->frames.is_set && !video_is_name(f->output) && number_path(f->output, number, numbered)
               ? numbered
               : f->output;
}

/* A mistyped -o must not replace the scene, or one of its textures, with a picture. */
static bool check_outputs(const frame_sequence *f, const render_settings *options, const scene *s,
                          tw_error *error)
{
    overwrite_check overwrites = {0};
    bool ok = golden_declare_scene_files(&overwrites, s, error) &&
              device_declare_files(&overwrites, options->device, &options->driver, error);
    for (uint32_t number = f->frames.first;
         ok && !sequence_is_raw(f) && number <= (video_is_name(f->output) ? f->frames.first : f->frames.last);
         number++) {
        char numbered[PATH_MAX];
        ok = overwrite_add_output(&overwrites, sequence_frame_path(f, number, numbered), error);
    }
    overwrite_free(&overwrites);
    return ok;
}

static bool check_alpha(const frame_sequence *f, const scene *s, tw_error *error)
{
    bool holds_alpha = video_is_name(f->output) ? video_holds_alpha(f->output)
                                                : picture_codec_for_name(f->output) != PICTURE_JPEG;
    return holds_alpha || !s->readout.keeps_alpha ||
           error_set(error, "%s: this format has no alpha channel; write .png, .exr, .webm or .gif",
                     f->output);
}

/* A video that is given no frames shows one turn or one round of the animation. A turntable turns once in any
 * run. */
static void settle_frames(frame_sequence *f, scene *s)
{
    bool is_run = video_is_name(f->output) || (s->stage.turn_seconds > 0 && sequence_is_numbered(f));
    if (!f->frames.is_set && is_run) {
        double seconds = s->stage.turn_seconds ?: rig_duration(s) ?: USUAL_VIDEO_SECONDS;
        double count = CLAMP(MIN(seconds, LONGEST_USUAL_VIDEO_SECONDS) * f->rate + 0.5, 1, INT32_MAX);
        f->frames = (frame_range){0, (uint32_t)count - 1, true};
    }
    if (f->frames.is_set && s->stage.turn_seconds > 0)
        s->stage.turn_seconds = (f->frames.last - f->frames.first + 1.0) / f->rate;
}

static bool write_frame(const frame_sequence *f, video *v, const char *path, const picture *rendered,
                        tw_error *error)
{
    if (video_is_name(f->output))
        return video_add_frame(v, rendered, error);
    if (!sequence_is_raw(f))
        return (!f->frames.is_set || file_make_parent(path, error)) && picture_write(path, rendered, error);
    if (fwrite(rendered->pixels, picture_byte_count(rendered), 1, stdout) == 1)
        return true;
    clearerr(stdout); /* so that it is reported once */
    return error_set(error, "cannot write to standard output: %s", strerror(errno));
}

bool sequence_render(frame_sequence *f, const render_settings *options, const char *scene_path,
                     tw_error *error)
{
    player s;
    golden_renderer target = {0};
    bool ok = player_load(&s, scene_path, &options->player, error);
    settle_frames(f, &s.scene);
    video v = {.path = f->output, .rate = f->rate, .has_alpha = s.scene.readout.keeps_alpha};
    ok = ok && check_alpha(f, &s.scene, error) && check_outputs(f, options, &s.scene, error) &&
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
        path = sequence_frame_path(f, number, numbered);
        scene_frame frame = player_frame_at(&s, s.time + number / f->rate, f->rate);
        ok = golden_render_frame(&target, &s, &frame, &memory, &rendered, error) &&
             (number == f->frames.last || write_frame(f, &v, path, &rendered, error));
    }
    progress_clear(&line);
    /* The last frame is encoded after the device's memory is given back, which lowers the peak of a still. */
    player_close(&s);
    golden_renderer_close(&target);
    ok = ok && (!path || write_frame(f, &v, path, &rendered, error));
    arena_free(&memory);
    return video_finish(&v, ok, error);
}
