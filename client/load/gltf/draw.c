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

static void add_draws(const gltf_node *n, doc_value mesh, scene_pass *pass)
{
    scene *s = mesh.reader->scene;
    doc_value skin = gltf_follow(doc_member(n->value, "skin"), "skins");
    deform_pose pose = read_weights(n, mesh);
    pose.joints = skin.json ? read_skin(skin) : NULL;
    size_t joint_count = doc_length(doc_member(skin, "joints"));
    doc_value primitives = doc_required(mesh, "primitives");
    for (size_t i = 0; i < doc_length(primitives); i++) {
        const scene_draw *draw = read_draw(doc_item(primitives, i), &pose, joint_count);
        if (!draw->mesh)
            continue;
        doc_add_draw(n->value, pass, draw);
        /* Joints alone place a skinned mesh. */
        array_push(&s->memory, &s->rig->draw_nodes, skin.json ? NULL : n->transform);
    }
}

static doc_value shown_mesh(const gltf_node *n)
{
    return n->root->in_scene ? gltf_follow(doc_member(n->value, "mesh"), "meshes")
                             : (doc_value){n->value.reader, NULL, n->value.json_path};
}

void gltf_read_draws(doc_reader *r, scene_pass *pass)
{
    /* Counted first, since a small file can ask for more than there is time to read. */
    size_t count = 0;
    array_foreach (n, &gltf_of(r)->nodes)
        count += doc_length(doc_member(shown_mesh(n), "primitives"));
    doc_check_draw_count(doc_root(r), count);
    array_foreach (n, &gltf_of(r)->nodes) {
        doc_value mesh = shown_mesh(n);
        if (mesh.json)
            add_draws(n, mesh, pass);
    }
}
