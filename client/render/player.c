/* Joins the loader to the renderer. For the size, the samples and the time, an option that the user gave
 * comes first, then the scene file, and then the default. */
#include "client/render/player.h"

#include <stdio.h>

enum {
    MAX_CATCH_UP = 100000
};

void player_print_warnings(const player *s)
{
    array_foreach (warning, &s->scene.warnings)
        fprintf(stderr, "%s: warning: %s\n", s->scene.path, *warning);
}

bool player_load(player *s, const char *path, const player_settings *settings, tw_error *error)
{
    *s = (player){0};
    if (!scene_load(&s->scene, path, &settings->scene, error))
        return false;
    if (!settings->is_quiet)
        player_print_warnings(s);
    const scene_test_settings *test_settings = &s->scene.test_settings;
    s->size = settings->size_is_set || !test_settings->width
                  ? settings->size
                  : (frame_size){test_settings->width, test_settings->height};
    s->samples =
        settings->samples_is_set || !test_settings->samples ? settings->samples : test_settings->samples;
    s->samples = MAX(s->samples, s->scene.min_samples);
    s->time = settings->time_is_set || !test_settings->has_time ? settings->time : test_settings->time;
    return true;
}

bool player_prepare(player *s, device *d, tw_error *error)
{
    s->renderer = renderer_create(d, &s->scene, s->size, s->samples, error);
    scene_drop_bulk(&s->scene);
    return s->renderer != NULL;
}

bool player_resize(player *s, frame_size size, tw_error *error)
{
    if (size.width == s->size.width && size.height == s->size.height)
        return true;
    s->size = size;
    return renderer_resize(s->renderer, size, error);
}

bool player_catch_up(player *s, const scene_frame *frame, tw_error *error)
{
    if (!scene_has_feedback(&s->scene))
        return true;
    if (frame->index - s->frames_drawn > MAX_CATCH_UP)
        return error_set(error,
                         "%s: its feedback needs every frame before %g s, which is more than %d frames",
                         s->scene.path, frame->time, MAX_CATCH_UP);
    for (scene_frame earlier = *frame; s->frames_drawn < frame->index; s->frames_drawn++) {
        earlier.index = (int32_t)s->frames_drawn;
        earlier.time = earlier.index * frame->time_step;
        if (!renderer_draw(s->renderer, &earlier, NULL, error))
            return false;
    }
    s->frames_drawn++;
    return true;
}

bool player_render(player *s, const scene_frame *frame, arena *a, picture *rendered, tw_error *error)
{
    *rendered = (picture){.width = s->size.width, .height = s->size.height};
    rendered->pixels = arena_alloc_raw(a, picture_byte_count(rendered), 1);
    if (!rendered->pixels)
        return error_set(error, "%s: out of memory", s->scene.path);
    return renderer_draw(s->renderer, frame, NULL, error) &&
           renderer_read(s->renderer, rendered->pixels, error);
}

void player_close(player *s)
{
    renderer_destroy(s->renderer);
    scene_free(&s->scene);
    s->renderer = NULL;
}
