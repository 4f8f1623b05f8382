#include "cli/shot.h"

#include <inttypes.h>

#include "base/file.h"
#include "base/hash.h"
#include "golden/origin.h"

bool shooter_open(shooter *s, const char *spelling, const driver_options *options, tw_error *error)
{
    s->spelling = spelling;
    s->options = options;
    s->device = driver_open(spelling, options, error);
    if (!s->device)
        return false;
    s->info = *device_describe(s->device);
    s->profile = driver_profile(spelling);
    return true;
}

void shooter_close(shooter *s)
{
    device_close(s->device);
    s->device = NULL;
}

bool shooter_is_tilewave(const shooter *s)
{
    return strcasestr(s->info.name, "tilewave");
}

static const char *hash_source(arena *a, const scene *s)
{
    uint64_t hashes[2] = {0, 0};
    array_foreach (path, &s->files) {
        arena scratch = {0};
        size_t size;
        tw_error ignored;
        const char *bytes = file_read(&scratch, *path, &size, &ignored);
        hashes[1] = bytes ? hash_bytes(bytes, size) : 0;
        hashes[0] = hash_bytes(hashes, sizeof hashes);
        arena_free(&scratch);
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
    bool ok = is_loaded && draw_loaded(s, &loaded, a, shot, error);
    stage_close(&loaded);
    if (is_loaded && !ok)
        shooter_close(s);
    if (!ok)
        *shot = (picture){0};
    return ok;
}
