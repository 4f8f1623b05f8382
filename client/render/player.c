/* From a scene file to pictures. */
#include "client/render/stage.h"

#include <stdio.h>

enum {
    MAX_CATCH_UP = 100000
};

void stage_print_warnings(const stage *s)
{
    array_foreach (warning, &s->scene.warnings)
        fprintf(stderr, "%s: warning: %s\n", s->scene.path, *warning);
}

bool stage_load(stage *s, const char *path, const stage_settings *settings, tw_error *error)
{
    *s = (stage){0};
    if (!scene_load(&s->scene, path, &settings->scene, error))
        return false;
    if (!settings->is_quiet)
        stage_print_warnings(s);
    const scene_wishes *wishes = &s->scene.wishes;
    s->size = settings->size_is_set || !wishes->width ? settings->size
                                                      : (frame_size){wishes->width, wishes->height};
    s->samples = settings->samples_is_set || !wishes->samples ? settings->samples : wishes->samples;
    s->samples = MAX(s->samples, s->scene.min_samples);
    s->time = settings->time_is_set || !wishes->has_time ? settings->time : wishes->time;
    return true;
}

bool stage_prepare(stage *s, device *d, tw_error *error)
{
    s->renderer = renderer_create(d, &s->scene, s->size, s->samples, error);
    scene_drop_bulk(&s->scene);
    return s->renderer != NULL;
}

bool stage_resize(stage *s, frame_size size, tw_error *error)
{
    if (size.width == s->size.width && size.height == s->size.height)
        return true;
    s->size = size;
    return renderer_resize(s->renderer, size, error);
}

bool stage_catch_up(stage *s, const scene_frame *frame, tw_error *error)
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

bool stage_shoot(stage *s, const scene_frame *frame, arena *a, picture *shot, tw_error *error)
{
    *shot = (picture){.width = s->size.width, .height = s->size.height};
    shot->pixels = arena_alloc_raw(a, picture_byte_count(shot), 1);
    if (!shot->pixels)
        return error_set(error, "%s: out of memory", s->scene.path);
    return renderer_draw(s->renderer, frame, NULL, error) && renderer_read(s->renderer, shot->pixels, error);
}

void stage_close(stage *s)
{
    renderer_destroy(s->renderer);
    scene_free(&s->scene);
    s->renderer = NULL;
}
