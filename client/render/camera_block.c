/* Fills the block at BINDING_CAMERA for a frame. A model is shaded in view space, so its lights and its stage
 * are brought there. */
#include "client/render/internal.h"
#include "client/shaders/model.h"

static void write_light(const scene_light *light, const mat4 *view, light_block *block)
{
    vec3_store(mat4_point(view, light->position), block->position);
    vec3_store(mat4_direction(view, light->direction), block->direction);
    vec3_store(light->color, block->color);
    double inverse_range = light->range > 0 ? 1 / light->range : 0;
    block->inverse_range_squared = light->is_directional ? -1 : (float)(inverse_range * inverse_range);
    block->cone_scale = (float)light->cone_scale;
    block->cone_offset = (float)light->cone_offset;
}

/* An orthographic projection along the light, of the sphere around the camera's subject. */
static void write_shadow(const scene *s, const mat4 *view, camera_block *block)
{
    vec3 world_light = s->stage.shadow_light;
    vec3 light = vec3_length(world_light) > 0 ? mat4_direction(view, world_light)
                                              : vec3_normalize((vec3){MODEL_KEY_LAMP});
    vec3 centre = mat4_point(view, mat4_point(&s->camera.pose, box3_centre(&s->camera.subject)));
    double radius = 1.1 * MAX(box3_radius(&s->camera.subject), s->camera.reach);
    vec3 right =
        vec3_normalize(vec3_cross(light.x * light.x < 0.5 ? (vec3){1, 0, 0} : (vec3){0, 1, 0}, light));
    mat4 pose = mat4_from_axes(right, vec3_cross(light, right), light, centre),
         from_view = mat4_invert_rigid(&pose);
    mat4 projection = mat4_from_axes((vec3){1 / radius, 0, 0}, (vec3){0, 1 / radius, 0},
                                     (vec3){0, 0, -0.5 / radius}, (vec3){0, 0, 0.5});
    mat4 to_shadow = mat4_multiply(&projection, &from_view);
    mat4_store(&to_shadow, 4, block->to_shadow);
    vec3_store(light, block->shadow_light);
    block->shadow_radius = (float)radius;
}

static void write_stage(const scene_stage *stage, const mat4 *view, camera_block *block)
{
    vec3 up = mat4_column(view, 1);
    vec3_store(up, block->ground);
    block->ground[3] = (float)-vec3_dot(up, mat4_point(view, (vec3){0, stage->ground_height, 0}));
    vec3_store(stage->background, block->background);
    block->exposure = (float)stage->exposure;
    for (size_t i = 0; i < COUNT_OF(stage->irradiance); i++)
        vec3_store(stage->irradiance[i], block->irradiance[i]);
}

mat4 renderer_write_camera(const renderer *r, const scene_frame *frame)
{
    const scene *s = r->scene;
    camera_view seen = scene_look(s, frame, (double)r->size.width / r->size.height);
    camera_block *block = (camera_block *)(r->uniforms.mapped + r->camera);
    mat4_store(&seen.view, 4, block->view);
    mat4_store(&seen.projection, 4, block->projection);
    for (size_t i = 0; i < s->lights.count; i++)
        write_light(&s->lights.data[i], &seen.view, &block->lights[i]);
    if (s->rig) {
        write_shadow(s, &seen.view, block);
        write_stage(&s->stage, &seen.view, block);
    }
    return seen.view;
}
