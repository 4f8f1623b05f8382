/* From a scene file to pictures. */
#include "demo/render/stage.h"

#include <stdio.h>

bool stage_load(stage *s, const char *path, const stage_settings *settings, tw_error *error)
{
    *s = (stage){0};
    if (!scene_load(&s->scene, path, &settings->scene, error))
        return false;
    array_foreach (warning, &s->scene.warnings)
        fprintf(stderr, "%s: warning: %s\n", path, *warning);
    return true;
}

bool stage_prepare(stage *s, device *d, const stage_settings *settings, tw_error *error)
{
    s->size = settings->size;
    s->renderer = renderer_create(d, &s->scene, s->size, settings->samples, error);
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
