/* Reads a primitive's morph targets and skinning weights, and allocates separate vertices for each pose of
 * it. */
#include "client/load/gltf/reader.h"

/* The key for gltf_cached. draw.c caches a primitive under the address of its morph weights, and this is
 * no address. */
static const uint64_t shape_variant = UINT64_MAX;

static void count_steps(doc_value primitive, uint64_t steps)
{
    gltf_reader *r = gltf_of(primitive.reader);
    r->deform_steps += steps;
    if (r->deform_steps > SCENE_MAX_DEFORM_STEPS)
        doc_fail(primitive, "skins and morph targets move vertices more than the limit of %d times a frame",
                 SCENE_MAX_DEFORM_STEPS);
}

static deform_target read_target(doc_value value, arena *a, const scene_mesh *rest)
{
    deform_target target = {0};
    for (scene_attribute i = 0; i < SCENE_ATTRIBUTE_COUNT; i++) {
        doc_value accessor = doc_member(value, gltf_attribute_names[i]);
        uint32_t width = scene_attribute_size(i);
        if (accessor.json && rest->attributes[i])
            target.offsets[i] = gltf_read_floats(accessor, a, rest->vertex_count, width,
                                                 width == 4 ? GLTF_PAD_WITH_ZERO : GLTF_EXACT);
    }
    return target;
}

static void read_influences(doc_value primitive, arena *a, deform_shape *shape)
{
    arena *scratch = &primitive.reader->scratch;
    doc_value names = doc_required(primitive, "attributes");
    uint32_t count = shape->rest.vertex_count;
    for (size_t number = 0;; number++) {
        doc_value joints = doc_member(names, arena_printf(scratch, "JOINTS_%zu", number));
        if (!joints.json)
            return;
        doc_value weights = doc_required(names, arena_printf(scratch, "WEIGHTS_%zu", number));
        count_steps(primitive, count);
        deform_influences set = {.joints = gltf_read_integers(joints, a, count, DEFORM_JOINTS_PER_SET)};
        set.weights = gltf_read_floats(weights, a, count, DEFORM_JOINTS_PER_SET, GLTF_EXACT);
        for (size_t i = 0; i < (size_t)count * DEFORM_JOINTS_PER_SET; i++) {
            if (set.weights[i] != 0)
                shape->joints_needed = MAX(shape->joints_needed, (uint64_t)set.joints[i] + 1);
        }
        array_push(a, &shape->influences, set);
    }
}

/* What an animation reads for each frame has to outlast the scene's bulk. */
static arena *arena_for_poses(scene *s)
{
    return s->rig->tracks.count ? &s->memory : &s->bulk;
}

/* A shape with no vertices is returned for a primitive that has nothing to draw. */
static deform_shape *read_shape(doc_value primitive, bool is_skinned)
{
    scene *s = primitive.reader->scene;
    void **cached = gltf_cached(primitive, shape_variant - is_skinned);
    if (*cached)
        return *cached;
    doc_value targets = doc_member(primitive, "targets");
    arena *a = is_skinned || doc_length(targets) ? arena_for_poses(s) : &s->bulk;
    deform_shape *shape = *cached = arena_new(a, deform_shape);
    if (!gltf_read_primitive(primitive, a, &shape->rest)) {
        shape->rest.vertex_count = 0;
        return shape;
    }
    for (size_t i = 0; i < doc_length(targets); i++)
        array_push(a, &shape->targets, read_target(doc_item(targets, i), a, &shape->rest));
    if (is_skinned)
        read_influences(primitive, a, shape);
    return shape;
}

const scene_mesh *gltf_add_mesh(doc_value primitive, const deform_pose *pose, size_t joint_count)
{
    scene *s = primitive.reader->scene;
    const deform_shape *shape = read_shape(primitive, pose->joints);
    size_t count = shape->rest.vertex_count;
    if (!count)
        return NULL;
    if (shape->joints_needed > joint_count)
        doc_fail(primitive, "joint %zu is past the skin's %zu", (size_t)shape->joints_needed - 1,
                 joint_count);
    count_steps(primitive, count * (MIN(shape->targets.count, pose->weight_count) + shape->influences.count));

    rig_deformed_mesh deformed = {.mesh = scene_add_mesh(s, shape->rest), .shape = shape, .pose = *pose};
    deformed.mesh->changes = deform_changes(shape, pose);
    for (scene_attribute i = 0; i < SCENE_ATTRIBUTE_COUNT; i++) {
        if (deformed.mesh->changes >> i & 1)
            deformed.mesh->attributes[i] = deformed.posed[i] =
                gltf_allocate(primitive, arena_for_poses(s), count * scene_attribute_size(i), sizeof(float));
    }
    if (deformed.mesh->changes)
        array_push(&s->memory, &s->rig->deformed_meshes, deformed);
    return deformed.mesh;
}
