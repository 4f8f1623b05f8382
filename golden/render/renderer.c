#include "cli/shot.h"

#include <inttypes.h>

#include "base/hash.h"
#include "base/os/file.h"
#include "golden/origin.h"

static bool take_device(shooter *s, device *d, const char *spelling, const driver_options *options)
{
    s->spelling = spelling;
    s->options = options;
    s->device = d;
    if (!s->device)
        return false;
    s->info = *device_describe(s->device);
    s->profile = driver_profile(spelling);
    return true;
}

bool shooter_open(shooter *s, const char *spelling, const driver_options *options, tw_error *error)
{
    return take_device(s, driver_open(spelling, options, error), spelling, options);
}

bool shooter_open_alone(shooter *s, const render_options *options, tw_error *error)
{
    device *d = driver_open_alone(options->device, &options->driver, error);
    return take_device(s, d, options->device, &options->driver);
}

void shooter_close(shooter *s)
{
    device_close(s->device);
    s->device = NULL;
}

bool shooter_is_tilewave(const shooter *s)
{
    return driver_is_tilewave(&s->info);
}

static const char *hash_source(arena *a, const scene *s)
{
    uint64_t hashes[2] = {0, 0};
    array_foreach (path, &s->files) {
        hashes[1] = file_hash(*path);
        hashes[0] = hash_bytes(hashes, sizeof hashes);
    }
    return arena_printf(a, "%016" PRIx64, hashes[0]);
}

bool shooter_take_frame(const shooter *s, stage *prepared, const scene_frame *frame, arena *a, picture *shot,
                        tw_error *error)
{
    /* Our device's name holds its profile, which is a fact of its own here. */
    bool is_own = shooter_is_tilewave(s);
    golden_origin origin = {.device = is_own ? "Tilewave" : s->info.name,
                            .profile = is_own ? s->profile.text : NULL,
                            .arithmetic = is_own ? IR_ARITHMETIC_VERSION : 0,
                            .time = frame->time,
                            .samples = prepared->samples,
                            .source = s->records_source ? hash_source(a, &prepared->scene) : NULL};
    return stage_catch_up(prepared, frame, error) && stage_shoot(prepared, frame, a, shot, error) &&
           (golden_record_origin(a, shot, &origin) ||
            error_set(error, "%s: out of memory", prepared->scene.path));
}

static bool copy_allowance(arena *a, const scene *s, golden_allowance *allowance, tw_error *error)
{
    const scene_wishes *wishes = &s->wishes;
    golden_region *regions = arena_array(a, golden_region, wishes->ignored.count);
    if (!regions)
        return error_set(error, "%s: out of memory", s->path);
    *allowance = (golden_allowance){wishes->tolerated_levels, wishes->tolerated_pixels, regions,
                                    wishes->ignored.count};
    array_foreach (region, &wishes->ignored)
        *regions++ = (golden_region){region->x, region->y, region->width, region->height};
    return true;
}

static bool draw_loaded(shooter *s, stage *loaded, arena *a, picture *shot, tw_error *error)
{
    if (!s->device)
        s->device = driver_open(s->spelling, s->options, error);
    scene_frame frame = scene_frame_at(loaded->time, SCENE_FRAME_RATE);

    return s->device && stage_prepare(loaded, s->device, error) &&
           shooter_take_frame(s, loaded, &frame, a, shot, error);
}

bool shooter_take(shooter *s, const char *path, const stage_settings *settings, arena *a, picture *shot,
                  golden_allowance *allowance, tw_error *error)
{
    stage loaded;
    bool is_loaded = stage_load(&loaded, path, settings, error) &&
                     (!allowance || copy_allowance(a, &loaded.scene, allowance, error));
    /* The files of a broken scene are worth as much. */
    if (s->guard && !shot_guard_scene(s->guard, &loaded.scene, error))
        is_loaded = false;
    bool ok = is_loaded && draw_loaded(s, &loaded, a, shot, error);
    stage_close(&loaded);
    if (is_loaded && !ok)
        shooter_close(s);
    if (!ok)
        *shot = (picture){0};
    return ok;
}

bool shot_guard_scene(file_guard *g, const scene *s, tw_error *error)
{
    return guard_inputs(g, s->files.data, s->files.count, "the scene reads this file", error);
}

void shot_adopt_settings(const picture *recorded, stage_settings *settings)
{
    const char *time = golden_origin_fact(recorded, GOLDEN_TIME),
               *samples = golden_origin_fact(recorded, GOLDEN_SAMPLES);
    double seconds;
    tw_error ignored;
    if (!settings->size_is_set)
        settings->size = (frame_size){recorded->width, recorded->height};
    if (!settings->time_is_set && time && option_read_number(time, &seconds, &ignored))
        settings->time = seconds;
    if (!settings->samples_is_set && samples)
        settings->samples = strcmp(samples, "4") == 0 ? 4 : 1;
}
