/* Adds the weighted morph targets to the rest pose, and then applies linear blend skinning: each vertex is
 * transformed by the weighted sum of its joints' matrices. */
#include "client/scene/deform.h"

uint32_t deform_changes(const deform_shape *shape, const deform_pose *pose)
{
    uint32_t changes = 0;
    for (scene_attribute a = 0; a < SCENE_ATTRIBUTE_COUNT; a++) {
        bool changed = pose->joints && shape->influences.count && a <= SCENE_TANGENT;
        for (size_t i = 0; i < MIN(shape->targets.count, pose->weight_count); i++)
            changed |= shape->targets.data[i].offsets[a] != NULL;
        changes |= changed && shape->rest.attributes[a] ? 1u << a : 0;
    }
    return changes;
}

static void morph(const deform_shape *shape, const deform_pose *pose, scene_attribute a, float *values)
{
    size_t count = (size_t)shape->rest.vertex_count * scene_attribute_size(a);
    memcpy(values, shape->rest.attributes[a], count * sizeof *values);
    for (size_t target = 0; target < MIN(shape->targets.count, pose->weight_count); target++) {
        const float *offsets = shape->targets.data[target].offsets[a];
        float weight = (float)pose->weights[target];
        if (!offsets || weight == 0)
            continue;
        for (size_t i = 0; i < count; i++)
            values[i] += weight * offsets[i];
    }
}

static mat4 blend_joints(const deform_shape *shape, const mat4 *joints, size_t vertex)
{
    mat4 sum = {0};
    array_foreach (set, &shape->influences) {
        for (size_t i = vertex * DEFORM_JOINTS_PER_SET; i < (vertex + 1) * DEFORM_JOINTS_PER_SET; i++) {
            if (set->weights[i] == 0)
                continue;
            for (int k = 0; k < 16; k++)
                sum.m[k / 4][k % 4] += set->weights[i] * joints[set->joints[i]].m[k / 4][k % 4];
        }
    }
    return sum.m[3][3] > 0 ? sum : mat4_identity();
}

static void transform_vertex(const mat4 *transform, float *const attributes[], size_t vertex)
{
    /* The last element is the sum of the weights, which rounding leaves a little off one. */
    float *position = &attributes[SCENE_POSITION][3 * vertex];
    vec3_store(vec3_scale(mat4_point(transform, vec3_load(position)), 1 / transform->m[3][3]), position);
    if (attributes[SCENE_NORMAL]) {
        mat4 for_normals = mat4_for_normals(transform);
        float *normal = &attributes[SCENE_NORMAL][3 * vertex];
        vec3_store(vec3_normalize(mat4_direction(&for_normals, vec3_load(normal))), normal);
    }
    if (attributes[SCENE_TANGENT]) {
        float *tangent = &attributes[SCENE_TANGENT][4 * vertex];
        vec3_store(vec3_normalize(mat4_direction(transform, vec3_load(tangent))), tangent);
    }
}

void deform_apply(const deform_shape *shape, const deform_pose *pose, float *const posed[])
{
    for (scene_attribute a = 0; a < SCENE_ATTRIBUTE_COUNT; a++) {
        if (posed[a])
            morph(shape, pose, a, posed[a]);
    }
    if (!pose->joints || !shape->influences.count || !posed[SCENE_POSITION])
        return;
    for (size_t vertex = 0; vertex < shape->rest.vertex_count; vertex++) {
        mat4 transform = blend_joints(shape, pose->joints, vertex);
        transform_vertex(&transform, posed, vertex);
    }
}
