/* Computes the uniforms that change with each frame, such as the camera's matrices and the time, and
 * writes them where a scene file's shaders expect them. */
#include <math.h>

#include "client/scene/scene.h"

camera_view scene_look(const scene *s, const scene_frame *frame, double aspect)
{
    if (!s->has_camera)
        return (camera_view){mat4_identity(), mat4_identity()};
    camera_orbit orbit = frame->orbit;
    if (s->stage.turn_seconds > 0)
        orbit.yaw += 2 * M_PI * fmod(frame->time / s->stage.turn_seconds, 1);
    camera_view seen = camera_look(&s->camera, &orbit, aspect);
    if (s->bottom_up)
        seen.projection.m[1][1] *= -1;
    return seen;
}

static mat4 to_opengl_depth(mat4 projection)
{
    for (int column = 0; column < 4; column++)
        projection.m[column][2] = 2 * projection.m[column][2] - projection.m[column][3];
    return projection;
}

void scene_write_frame_uniforms(const scene *s, const scene_draw *draw, const scene_frame *frame,
                                uint32_t width, uint32_t height, uint8_t *uniforms)
{
    if (!draw->material->frame_uniforms.count)
        return;
    camera_view seen = scene_look(s, frame, (double)width / height);
    mat4 model_view = mat4_multiply(&seen.view, &draw->transform), pose = mat4_invert_rigid(&seen.view);
    const mat4 matrices[] = {[SCENE_MODEL_MATRIX] = draw->transform,
                             [SCENE_VIEW_MATRIX] = seen.view,
                             [SCENE_PROJECTION_MATRIX] = seen.projection,
                             [SCENE_MODEL_VIEW_MATRIX] = model_view,
                             [SCENE_MODEL_VIEW_PROJECTION_MATRIX] =
                                 mat4_multiply(&seen.projection, &model_view),
                             [SCENE_NORMAL_MATRIX] = mat4_for_normals(&model_view)};

    float values[SCENE_QUANTITY_COUNT][4][4] = {
        [SCENE_RESOLUTION] = {{(float)width, (float)height, 1}}, [SCENE_TIME] = {{(float)frame->time}}};
    for (size_t i = 0; i < COUNT_OF(matrices); i++)
        mat4_store(&matrices[i], 4, values[i]);
    vec3_store(mat4_column(&pose, 3), values[SCENE_CAMERA_POSITION][0]);
    memcpy(values[SCENE_FRAME_INDEX], &frame->index, sizeof frame->index);
    array_foreach (uniform, &draw->material->frame_uniforms) {
        /* Without a camera the projection is the identity, which suits either range. */
        if (scene_is_projection(uniform->quantity) && s->has_camera) {
            mat4 matrix = matrices[uniform->quantity];
            matrix = uniform->has_opengl_depth ? to_opengl_depth(matrix) : matrix;
            mat4_store(&matrix, 4, values[uniform->quantity]);
        }
        memcpy(uniforms + uniform->offset, values[uniform->quantity], uniform->size);
    }
}
