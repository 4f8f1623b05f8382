/* Builds a scene description, and answers questions about one, such as its bounds and whether it has
 * feedback. */
#include "client/scene/scene.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/os/file.h"
#include "client/scene/limits.h"
#include "client/shaders/shaders.h"

enum {
    MAX_WARNINGS = 100
};

scene_frame scene_frame_at(double time, double rate)
{
    double index = floor(time * rate + 0.5);
    return (scene_frame){.time = time, .time_step = 1 / rate, .index = (int32_t)CLAMP(index, 0, INT32_MAX)};
}

bool scene_has_feedback(const scene *s)
{
    array_foreach (material, &s->materials) {
        for (size_t i = 0; i < BINDING_TEXTURE_COUNT; i++) {
            if ((*material)->textures[i].previous_frame)
                return true;
        }
    }
    return false;
}

bool scene_reads_keyboard(const scene *s)
{
    array_foreach (image, &s->images) {
        if ((*image)->is_keyboard)
            return true;
    }
    return false;
}

box3 scene_bounds_seen_by(const scene *s, const camera *c)
{
    mat4 view = mat4_invert_rigid(&c->pose);
    box3 bounds = box3_empty();
    array_foreach (pass, &s->passes) {
        array_foreach (draw, &(*pass)->draws) {
            mat4 model_view = mat4_multiply(&view, &draw->transform);
            if (draw->mesh && draw->mesh->attributes[SCENE_POSITION])
                scene_mesh_bounds(draw->mesh, &model_view, &bounds);
        }
    }
    return bounds;
}

#define APPEND_COPY(s, list, item)                                                    \
    (array_push(&(s)->memory, list, arena_copy(&(s)->memory, &(item), sizeof(item))), \
     (list)->data[(list)->count - 1])

scene_image *scene_add_image(scene *s, scene_image image)
{
    image.index = s->images.count;
    return APPEND_COPY(s, &s->images, image);
}

scene_mesh *scene_add_mesh(scene *s, scene_mesh mesh)
{
    mesh.index = s->meshes.count;
    return APPEND_COPY(s, &s->meshes, mesh);
}

scene_material *scene_add_material(scene *s, scene_material material)
{
    material.index = s->materials.count;
    return APPEND_COPY(s, &s->materials, material);
}

scene_pass *scene_add_pass(scene *s, scene_pass pass)
{
    return APPEND_COPY(s, &s->passes, pass);
}

void scene_mesh_bounds(const scene_mesh *mesh, const mat4 *transform, box3 *bounds)
{
    for (size_t i = 0; i < (mesh->indices ? mesh->index_count : mesh->vertex_count); i++) {
        size_t vertex = mesh->indices ? mesh->indices[i] : i;
        box3_include(bounds, mat4_point(transform, vec3_load(&mesh->attributes[SCENE_POSITION][3 * vertex])));
    }
}

void scene_add_full_screen(scene *s, scene_pass *pass, scene_material material)
{
    material.program.vertex = &shader_full_screen_vert;
    scene_draw draw = {.material = scene_add_material(s, material), .transform = mat4_identity()};
    array_push(&s->memory, &pass->draws, draw);
}

void scene_warn(scene *s, const char *format, ...)
{
    char text[sizeof(tw_error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    array_foreach (earlier, &s->warnings) {
        if (strcmp(*earlier, text) == 0)
            return;
    }
    if (s->warnings.count < MAX_WARNINGS)
        array_push(&s->memory, &s->warnings, arena_strdup(&s->memory, text));
}

void scene_note_file(scene *s, const char *path)
{
    array_push(&s->memory, &s->files, arena_strdup(&s->memory, path));
}

char *scene_read_file(scene *s, const char *path, size_t *size, tw_error *error)
{
    scene_note_file(s, path);
    if (s->file_bytes > scene_mebibytes(SCENE_MAX_TOTAL_FILE_MIB)) {
        error_format(error, "%s: the scene's files are larger than the limit of %d MiB", path,
                     SCENE_MAX_TOTAL_FILE_MIB);
        return NULL;
    }
    char *data = file_read_at_most(&s->bulk, path, scene_mebibytes(SCENE_MAX_FILE_MIB), size, error);
    s->file_bytes += data ? *size : 0;
    return data;
}

void scene_drop_bulk(scene *s)
{
    arena_free(&s->bulk);
}

void scene_free(scene *s)
{
    arena_free(&s->bulk);
    arena_free(&s->memory);
    *s = (scene){0};
}
