/* Joins the loader to the renderer. For the size, the samples and the time, an option that the user gave
 * comes first, then the scene file, and then the default. */
#include "client/render/player.h"

#include <stdio.h>

enum {
    MAX_CATCH_UP = 100000
};

void player_print_warnings(const player *p)
{
    array_foreach (warning, &p->scene.warnings)
        fprintf(stderr, "%s: warning: %s\n", p->scene.path, *warning);
}

bool player_load(player *p, const char *path, const player_settings *settings, tw_error *error)
{
    *p = (player){0};
    if (!scene_load(&p->scene, path, &settings->scene, error))
        return false;
    if (!settings->is_quiet)
        player_print_warnings(p);
    const scene_test_settings *test_settings = &p->scene.test_settings;
    p->size = settings->size_is_set || !test_settings->width
                  ? settings->size
                  : (frame_size){test_settings->width, test_settings->height};
    p->samples =
        settings->samples_is_set || !test_settings->samples ? settings->samples : test_settings->samples;
    p->input = settings->scene.input;
    p->samples = MAX(p->samples, p->scene.min_samples);
    p->time = settings->time_is_set || !test_settings->has_time ? settings->time : test_settings->time;
    return true;
}

bool player_prepare(player *p, device *d, tw_error *error)
{
    p->renderer = renderer_create(d, &p->scene, p->size, p->samples, error);
    scene_drop_bulk(&p->scene);
    return p->renderer != NULL;
}

scene_frame player_frame_at(const player *p, double time, double rate)
{
    scene_frame frame = scene_frame_at(time, rate);
    frame.input = p->input;
    return frame;
}

bool player_resize(player *p, frame_size size, tw_error *error)
{
    if (size.width == p->size.width && size.height == p->size.height)
        return true;
    p->size = size;
    return renderer_resize(p->renderer, size, error);
}

bool player_catch_up(player *p, const scene_frame *frame, tw_error *error)
{
    if (!scene_has_feedback(&p->scene))
        return true;
    if (frame->index - p->frames_drawn > MAX_CATCH_UP)
        return error_set(error,
                         "%s: its feedback needs every frame before %g s, which is more than %d frames",
                         p->scene.path, frame->time, MAX_CATCH_UP);
    for (scene_frame earlier = *frame; p->frames_drawn < frame->index; p->frames_drawn++) {
        earlier.index = (int32_t)p->frames_drawn;
        earlier.time = earlier.index * frame->time_step;
        if (!renderer_draw(p->renderer, &earlier, NULL, error))
            return false;
    }
    p->frames_drawn++;
    return true;
}

bool player_render(player *p, const scene_frame *frame, arena *a, picture *rendered, tw_error *error)
{
    frame_size size = renderer_picture_size(p->renderer);
    *rendered = (picture){.width = size.width, .height = size.height, .depth = p->scene.readout.depth};
    rendered->pixels = arena_alloc_raw(a, picture_byte_count(rendered), 1);
    if (!rendered->pixels)
        return error_set(error, "%s: out of memory", p->scene.path);
    return renderer_draw(p->renderer, frame, NULL, error) && renderer_read(p->renderer, rendered, error);
}

void player_close(player *p)
{
    renderer_destroy(p->renderer);
    scene_free(&p->scene);
    p->renderer = NULL;
}
