/* Applies morph targets and skins to vertices, once, on the CPU. */
#include "demo/gltf/reader.h"

enum {
    JOINTS_PER_SET = 4
};

static void morph(doc_value target, float weight, float *attributes[], uint32_t vertex_count)
{
    for (scene_attribute a = 0; a < SCENE_ATTRIBUTE_COUNT; a++) {
        doc_value accessor = doc_member(target, gltf_attribute_names[a]);
        if (!accessor.json || !attributes[a])
            continue;
        /* The fourth component of a tangent is its hand, which does not morph; nor does alpha here. */
        uint32_t width = scene_attribute_size(a), moving = MIN(width, 3);
        const float *offsets =
            gltf_read_floats(accessor, &target.reader->scratch, vertex_count, width, width == 4);
        for (size_t i = 0; i < (size_t)vertex_count * width; i++)
            attributes[a][i] += i % width < moving ? weight * offsets[i] : 0;
    }
}

typedef struct influence_set {
    doc_value place;
    const uint32_t *joints;
    const float *weights;
} influence_set;

static mat4 blend_joints(const influence_set *sets, size_t set_count, const gltf_pose *pose, size_t vertex)
{
    mat4 sum = {0};
    for (const influence_set *set = sets; set < sets + set_count; set++) {
        for (size_t i = vertex * JOINTS_PER_SET; i < (vertex + 1) * JOINTS_PER_SET; i++) {
            if (set->weights[i] == 0)
                continue;
            if (set->joints[i] >= pose->joint_count)
                doc_fail(set->place, "joint %u is past the skin's %zu", set->joints[i], pose->joint_count);
            for (int k = 0; k < 16; k++)
                sum.m[k / 4][k % 4] += set->weights[i] * pose->joints[set->joints[i]].m[k / 4][k % 4];
        }
    }
    return sum.m[3][3] > 0 ? sum : mat4_identity();
}

static void transform_vertex(const mat4 *transform, float *attributes[], size_t vertex)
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

static void skin(doc_value primitive, const gltf_pose *pose, float *attributes[], uint32_t vertex_count)
{
    arena *scratch = &primitive.reader->scratch;
    doc_value names = doc_required(primitive, "attributes");
    ARRAY(influence_set) sets = {0};
    for (;;) {
        doc_value joints = doc_member(names, arena_printf(scratch, "JOINTS_%zu", sets.count));
        if (!joints.json)
            break;
        doc_value weights = doc_required(names, arena_printf(scratch, "WEIGHTS_%zu", sets.count));
        influence_set set = {.place = joints};
        set.joints = gltf_read_integers(joints, scratch, vertex_count, JOINTS_PER_SET);
        set.weights = gltf_read_floats(weights, scratch, vertex_count, JOINTS_PER_SET, false);
        array_push(scratch, &sets, set);
    }
    for (size_t vertex = 0; sets.count && vertex < vertex_count; vertex++) {
        mat4 transform = blend_joints(sets.data, sets.count, pose, vertex);
        transform_vertex(&transform, attributes, vertex);
    }
}

void gltf_deform(doc_value primitive, const gltf_pose *pose, float *attributes[], uint32_t vertex_count)
{
    doc_value targets = doc_member(primitive, "targets");
    for (size_t i = 0; i < MIN(doc_length(targets), doc_length(pose->weights)); i++) {
        float weight = (float)doc_number(doc_item(pose->weights, i), 0);
        if (weight != 0)
            morph(doc_item(targets, i), weight, attributes, vertex_count);
    }
    if (pose->joints)
        skin(primitive, pose, attributes, vertex_count);
}
