/* Turns the meshes of the nodes that are shown into draws, each with its node's skin and morph weights. */
#include "client/load/gltf/reader.h"

static const mat4 *read_skin(doc_value skin)
{
    void **cached = gltf_cached(skin, 0);
    if (*cached)
        return *cached;
    scene *s = skin.reader->scene;
    doc_value joints = doc_required(skin, "joints"), accessor = doc_member(skin, "inverseBindMatrices");
    size_t count = doc_length(joints);
    const float *binds = accessor.json ? gltf_read_floats(accessor, &s->bulk, count, 16, GLTF_EXACT) : NULL;
    mat4 *posed = *cached = arena_array(&s->memory, mat4, count);
    for (size_t i = 0; i < count; i++) {
        rig_joint joint = {gltf_follow_node(doc_item(joints, i))->transform, mat4_identity(), &posed[i]};
        for (int k = 0; binds && k < 16; k++)
            joint.inverse_bind.m[k / 4][k % 4] = binds[16 * i + k];
        array_push(&s->memory, &s->rig->joints, joint);
    }
    return posed;
}

/* A track's weights come first, then the node's, then the mesh's. */
static deform_pose read_weights(const gltf_node *n, doc_value mesh)
{
    if (n->weights.weights)
        return n->weights;
    doc_value own = doc_member(n->value, "weights"), list = own.json ? own : doc_member(mesh, "weights");
    if (!list.json)
        return (deform_pose){0};
    void **cached = gltf_cached(list, 0);
    if (!*cached) {
        *cached = arena_array(&mesh.reader->scene->memory, double, doc_length(list));
        doc_numbers(list, *cached, doc_length(list));
    }
    return (deform_pose){.weights = *cached, .weight_count = doc_length(list)};
}

/* Nodes that pose a primitive alike share its mesh. */
static const scene_draw *read_draw(doc_value primitive, const deform_pose *pose, size_t joint_count)
{
    arena *scratch = &primitive.reader->scratch;
    void **by_weights = gltf_cached(primitive, (uintptr_t)pose->weights);
    if (!*by_weights)
        *by_weights = arena_new(scratch, hash_map);
    void **cached = hash_map_slot(scratch, *by_weights, &pose->joints, sizeof(const mat4 *));
    if (!*cached) {
        scene_draw draw = {.mesh = gltf_add_mesh(primitive, pose, joint_count), .transform = mat4_identity()};
        if (draw.mesh) {
            draw.material = gltf_read_material(primitive, draw.mesh);
            draw.sorted = draw.material->program.blend != SCENE_OPAQUE;
        }
        *cached = arena_copy(scratch, &draw, sizeof draw);
    }
    return *cached;
}

static const float *read_instance_array(doc_value attributes, const char *name, uint32_t count,
                                        uint32_t width)
{
    doc_value index = doc_member(attributes, name);
    return index.json ? gltf_read_floats(index, &index.reader->scene->bulk, count, width, GLTF_EXACT) : NULL;
}

static doc_value instance_attributes(const gltf_node *n)
{
    return doc_member(gltf_extension(n->value, "EXT_mesh_gpu_instancing"), "attributes");
}

/* All of an instanced node's attributes have the same count. */
static uint32_t count_instances(const gltf_node *n)
{
    doc_value attributes = instance_attributes(n);
    const char *first = json_object_iter_key(json_object_iter(attributes.json));
    return first ? gltf_accessor_count(doc_required(attributes, first)) : 1;
}

/* Each instance becomes a child of its node. A node without instances is its own only one. */
static rig_node *read_instances(const gltf_node *n, uint32_t count)
{
    scene *s = n->value.reader->scene;
    doc_value attributes = instance_attributes(n);
    if (!json_object_size(attributes.json))
        return n->transform;
    const float *translations = read_instance_array(attributes, "TRANSLATION", count, 3);
    const float *rotations = read_instance_array(attributes, "ROTATION", count, 4);
    const float *scales = read_instance_array(attributes, "SCALE", count, 3);
    rig_node *instances = arena_array(&s->memory, rig_node, count);
    for (size_t i = 0; i < count; i++) {
        instances[i].parent = n->transform;
        for (size_t k = 0; k < 4; k++)
            instances[i].rotation[k] = rotations ? rotations[4 * i + k] : k == 3;
        for (size_t k = 0; k < 3; k++) {
            instances[i].translation[k] = translations ? translations[3 * i + k] : 0;
            instances[i].scale[k] = scales ? scales[3 * i + k] : 1;
        }
        array_push(&s->memory, &s->rig->nodes, &instances[i]);
    }
    return instances;
}

static void add_draws(const gltf_node *n, doc_value mesh, scene_pass *pass)
{
    doc_value skin = gltf_follow(doc_member(n->value, "skin"), "skins");
    deform_pose pose = read_weights(n, mesh);
    pose.joints = skin.json ? read_skin(skin) : NULL;
    size_t joint_count = doc_length(doc_member(skin, "joints"));
    doc_value primitives = doc_required(mesh, "primitives");
    if (!doc_length(primitives))
        return;
    uint32_t instance_count = count_instances(n);
    const rig_node *instances = read_instances(n, instance_count);
    for (size_t i = 0; i < doc_length(primitives); i++) {
        scene_draw draw = *read_draw(doc_item(primitives, i), &pose, joint_count);
        for (uint32_t k = 0; draw.mesh && k < instance_count; k++) {
            draw.follows = skin.json ? NULL : &instances[k].world; /* joints alone place a skinned mesh */
            doc_add_draw(n->value, pass, &draw);
        }
    }
}

static doc_value shown_mesh(const gltf_node *n)
{
    return gltf_is_shown(n) ? gltf_follow(doc_member(n->value, "mesh"), "meshes")
                            : (doc_value){n->value.reader, NULL, n->value.json_path};
}

void gltf_read_draws(doc_reader *r, scene_pass *pass)
{
    /* Counted first, since a small file can ask for more than there is time to read. */
    size_t count = 0;
    array_foreach (n, &gltf_of(r)->nodes) {
        size_t primitive_count = doc_length(doc_member(shown_mesh(n), "primitives"));
        count += primitive_count ? primitive_count * count_instances(n) : 0;
    }
    doc_check_draw_count(doc_root(r), count);
    array_foreach (n, &gltf_of(r)->nodes) {
        doc_value mesh = shown_mesh(n);
        if (mesh.json)
            add_draws(n, mesh, pass);
    }
}
