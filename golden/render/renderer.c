/* Draws a scene through a player, and records the device, the profile, the settings and optionally a hash
 * of the scene's files in the picture. */
#include "golden/render/renderer.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/hash.h"
#include "base/os/file.h"
#include "golden/origin.h"

static bool take_device(golden_renderer *s, device *d, const char *spelling, const device_options *options)
{
    s->spelling = spelling;
    s->options = options;
    s->device = d;
    if (!s->device)
        return false;
    s->info = *device_describe(s->device);
    size_t length = strlen(s->info.name);
    if (device_target(spelling))
        snprintf(s->info.name + length, sizeof s->info.name - length, " on the %s simulator",
                 device_target(spelling));
    s->profile = device_profile(spelling);
    return true;
}

bool golden_renderer_open(golden_renderer *s, const char *spelling, const device_options *options,
                          tw_error *error)
{
    return take_device(s, device_open_named(spelling, options, error), spelling, options);
}

bool golden_renderer_open_sole(golden_renderer *s, const render_settings *options, tw_error *error)
{
    device *d = device_open_sole(options->device, &options->driver, error);
    return take_device(s, d, options->device, &options->driver);
}

bool golden_renderer_switch(golden_renderer *s, const char *spelling, tw_error *error)
{
    if (s->device && strcmp(s->spelling, spelling) == 0)
        return true;
    golden_renderer_close(s);
    return golden_renderer_open(s, spelling, s->options, error);
}

void golden_renderer_close(golden_renderer *s)
{
    device_close(s->device);
    s->device = NULL;
}

bool golden_renderer_is_tilewave(const golden_renderer *s)
{
    return device_is_tilewave(&s->info);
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

bool golden_render_frame(const golden_renderer *s, player *prepared, const scene_frame *frame, arena *a,
                         picture *rendered, tw_error *error)
{
    /* Our device's name holds its profile, which is a fact of its own here. */
    bool is_own = golden_renderer_is_tilewave(s);
    const scene_readout *readout = &prepared->scene.readout;
    golden_origin origin = {.device = is_own ? "Tilewave" : s->info.name,
                            .profile = is_own ? s->profile.text : NULL,
                            .arithmetic = is_own ? IR_ARITHMETIC_VERSION : 0,
                            .time = frame->time,
                            .samples = prepared->samples,
                            .pass =
                                readout->image == prepared->scene.output ? NULL : readout->image->pass_name,
                            .keeps_alpha = readout->keeps_alpha,
                            .source = s->records_source ? hash_source(a, &prepared->scene) : NULL};
    return player_catch_up(prepared, frame, error) && player_render(prepared, frame, a, rendered, error) &&
           (golden_record_origin(a, rendered, &origin) ||
            error_set(error, "%s: out of memory", prepared->scene.path));
}

bool golden_tolerance_of(arena *a, const scene_test_settings *settings, golden_tolerance *tolerance)
{
    golden_region *regions = arena_array(a, golden_region, settings->ignored.count);
    if (!regions)
        return false;
    *tolerance = (golden_tolerance){settings->tolerated_levels,
                                    settings->tolerated_pixels,
                                    settings->tolerated_flip,
                                    settings->has_flip_alone,
                                    regions,
                                    settings->ignored.count};
    array_foreach (region, &settings->ignored)
        *regions++ = (golden_region){region->x, region->y, region->width, region->height};
    return true;
}

static bool draw_loaded(golden_renderer *s, player *loaded, arena *a, picture *rendered, tw_error *error)
{
    if (!s->device)
        s->device = device_open_named(s->spelling, s->options, error);
    scene_frame frame = player_frame_at(loaded, loaded->time, SCENE_FRAME_RATE);

    return s->device && player_prepare(loaded, s->device, error) &&
           golden_render_frame(s, loaded, &frame, a, rendered, error);
}

bool golden_render_scene(golden_renderer *s, const char *path, const player_settings *settings, arena *a,
                         picture *rendered, golden_tolerance *tolerance, tw_error *error)
{
    player loaded;
    bool is_loaded = player_load(&loaded, path, settings, error) &&
                     (!tolerance || golden_tolerance_of(a, &loaded.scene.test_settings, tolerance) ||
                      error_set(error, "%s: out of memory", path));
    /* A scene that failed to load has source files too, and they must not be overwritten either. */
    if (s->overwrites && !golden_declare_scene_files(s->overwrites, &loaded.scene, error))
        is_loaded = false;
    if (is_loaded && s->max_samples &&
        (uint64_t)loaded.size.width * loaded.size.height * loaded.samples > s->max_samples)
        is_loaded = error_set(error, "%s: the frame is too large", path);
    bool ok = is_loaded && draw_loaded(s, &loaded, a, rendered, error);
    player_close(&loaded);
    if (is_loaded && !ok)
        golden_renderer_close(s);
    if (!ok)
        *rendered = (picture){0};
    return ok;
}

bool golden_declare_scene_files(overwrite_check *check, const scene *s, tw_error *error)
{
    return overwrite_add_inputs(check, s->files.data, s->files.count, "the scene reads this file", error);
}

void golden_adopt_settings(const picture *recorded, player_settings *settings)
{
    const char *time = golden_origin_fact(recorded, GOLDEN_TIME),
               *samples = golden_origin_fact(recorded, GOLDEN_SAMPLES);
    char *end = NULL;
    double seconds = time ? strtod(time, &end) : 0;
    bool has_time = time && end != time && !*end && isfinite((float)seconds);
    if (!settings->size_is_set)
        settings->size = (frame_size){recorded->width, recorded->height};
    if (!settings->time_is_set && has_time)
        settings->time = seconds;
    if (!settings->samples_is_set && samples)
        settings->samples = strcmp(samples, "4") == 0 ? 4 : 1;
}

void golden_adopt_contents(const picture *recorded, player_settings *settings)
{
    scene_picture_options *wanted = &settings->scene.picture;
    wanted->pass = wanted->pass ?: golden_origin_fact(recorded, GOLDEN_PASS);
    wanted->alpha |= golden_origin_fact(recorded, GOLDEN_ALPHA) || !picture_is_opaque(recorded);
    /* An editor may have saved an 8-bit golden in 16 bits, so a PNG's own depth does not count. */
    if (!settings->depth_is_set &&
        (recorded->depth == PICTURE_FLOATS || golden_origin_fact(recorded, GOLDEN_BIT_DEPTH)))
        wanted->depth = recorded->depth;
}
