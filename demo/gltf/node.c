/* Walks the node hierarchy, turning meshes into draws and finding the camera. */
#include <math.h>

#include "demo/gltf/reader.h"

static const uint32_t no_parent = UINT32_MAX;

typedef struct node {
    doc_value value;
    uint32_t parent;
    uint32_t root;
    mat4 world;
    bool shown; /* of a root: whether it is in the default scene */
} node;

typedef struct hierarchy {
    doc_reader *reader;
    node *nodes;
    size_t count;
} hierarchy;

/* The draws of a mesh, before any transform. */
typedef ARRAY(scene_draw) draw_list;

static node *follow_node(const hierarchy *h, doc_value index)
{
    gltf_follow(index, "nodes");
    return &h->nodes[doc_unsigned(index, 0)];
}

static mat4 local_transform(doc_value value)
{
    doc_value matrix = doc_member(value, "matrix");
    if (matrix.json) {
        double numbers[16];
        mat4 transform;
        doc_numbers(matrix, numbers, 16);
        memcpy(transform.m, numbers, sizeof numbers);
        return transform;
    }
    double t[3] = {0, 0, 0}, rotation[4] = {0, 0, 0, 1}, s[3] = {1, 1, 1};
    doc_numbers(doc_member(value, "translation"), t, 3);
    doc_numbers(doc_member(value, "rotation"), rotation, 4);
    doc_numbers(doc_member(value, "scale"), s, 3);
    return mat4_compose((vec3){t[0], t[1], t[2]}, rotation, (vec3){s[0], s[1], s[2]});
}

static void link_parents(const hierarchy *h)
{
    for (uint32_t i = 0; i < h->count; i++) {
        doc_value children = doc_member(h->nodes[i].value, "children");
        for (size_t k = 0; k < doc_length(children); k++) {
            node *child = follow_node(h, doc_item(children, k));
            if (child->parent != no_parent)
                doc_fail(child->value, "it is the child of more than one node");
            child->parent = i;
        }
    }
}

/* Breadth first from the roots, so that depth costs no stack. With one parent each, what is left is a cycle.
 */
static void place_nodes(const hierarchy *h)
{
    node **queue = arena_array(&h->reader->scratch, node *, h->count);
    size_t queued = 0;
    for (size_t i = 0; i < h->count; i++) {
        if (h->nodes[i].parent == no_parent)
            queue[queued++] = &h->nodes[i];
    }
    for (size_t i = 0; i < queued; i++) {
        node *n = queue[i];
        n->world = local_transform(n->value);
        n->root = n->parent == no_parent ? (uint32_t)(n - h->nodes) : h->nodes[n->parent].root;
        if (n->parent != no_parent)
            n->world = mat4_multiply(&h->nodes[n->parent].world, &n->world);
        doc_value children = doc_member(n->value, "children");
        for (size_t k = 0; k < doc_length(children); k++)
            queue[queued++] = follow_node(h, doc_item(children, k));
    }
    if (queued < h->count)
        doc_fail(doc_member(doc_root(h->reader), "nodes"), "a node is its own ancestor");
}

/* A file with no scenes shows all of its nodes. */
static void mark_default_scene(const hierarchy *h)
{
    doc_value root = doc_root(h->reader), scenes = doc_member(root, "scenes");
    doc_value chosen = gltf_follow(doc_member(root, "scene"), "scenes");
    if (!chosen.json && doc_length(scenes))
        chosen = doc_item(scenes, 0);
    for (size_t i = 0; i < h->count; i++)
        h->nodes[i].shown = !chosen.json;
    doc_value roots = doc_member(chosen, "nodes");
    for (size_t i = 0; i < doc_length(roots); i++)
        h->nodes[follow_node(h, doc_item(roots, i))->root].shown = true;
}

static hierarchy read_hierarchy(doc_reader *r)
{
    doc_value list = doc_member(doc_root(r), "nodes");
    hierarchy h = {r, arena_array(&r->scratch, node, doc_length(list)), doc_length(list)};
    for (size_t i = 0; i < h.count; i++)
        h.nodes[i] = (node){.value = doc_item(list, i), .parent = no_parent};
    link_parents(&h);
    place_nodes(&h);
    mark_default_scene(&h);
    return h;
}

static void read_skin(const hierarchy *h, doc_value skin, gltf_pose *pose)
{
    arena *scratch = &h->reader->scratch;
    doc_value joints = doc_required(skin, "joints"), accessor = doc_member(skin, "inverseBindMatrices");
    pose->joint_count = doc_length(joints);
    const float *binds =
        accessor.json ? gltf_read_floats(accessor, scratch, pose->joint_count, 16, false) : NULL;
    mat4 *matrices = arena_array(scratch, mat4, pose->joint_count);
    for (size_t i = 0; i < pose->joint_count; i++) {
        mat4 bind = mat4_identity();
        for (int k = 0; binds && k < 16; k++)
            bind.m[k / 4][k % 4] = binds[16 * i + k];
        matrices[i] = mat4_multiply(&follow_node(h, doc_item(joints, i))->world, &bind);
    }
    pose->joints = matrices;
}

static draw_list *read_mesh(doc_value mesh, const gltf_pose *pose)
{
    arena *scratch = &mesh.reader->scratch;
    draw_list *draws = arena_new(scratch, draw_list);
    doc_value primitives = doc_required(mesh, "primitives");
    for (size_t i = 0; i < doc_length(primitives); i++) {
        doc_value primitive = doc_item(primitives, i);
        scene_draw draw = {.mesh = gltf_read_primitive(primitive, pose)};
        if (!draw.mesh)
            continue;
        draw.material = gltf_read_material(primitive, draw.mesh);
        draw.sorted = draw.material->program.blend != SCENE_OPAQUE;
        array_push(scratch, draws, draw);
    }
    return draws;
}

static void add_draws(const hierarchy *h, const node *n, doc_value mesh, scene_pass *pass)
{
    doc_value skin = gltf_follow(doc_member(n->value, "skin"), "skins");
    doc_value own_weights = doc_member(n->value, "weights");
    gltf_pose pose = {.weights = own_weights.json ? own_weights : doc_member(mesh, "weights")};
    if (skin.json)
        read_skin(h, skin, &pose);

    /* Nodes share a mesh unless they pose it themselves. */
    void **cached = gltf_cached(skin.json || own_weights.json ? n->value : mesh, 0);
    if (!*cached)
        *cached = read_mesh(mesh, &pose);
    array_foreach (draw, (draw_list *)*cached) {
        draw->transform = skin.json ? mat4_identity() : n->world; /* joints alone place a skinned mesh */
        array_push(&h->reader->scene->memory, &pass->draws, *draw);
    }
}

static camera read_camera(doc_value value, const mat4 *world)
{
    vec3 back = vec3_normalize(mat4_column(world, 2));
    vec3 right = vec3_normalize(vec3_cross(mat4_column(world, 1), back));
    if (!(vec3_length(right) > 0))
        doc_fail(value, "its node's transform gives it no direction");
    camera c = {.pose = mat4_from_axes(right, vec3_cross(back, right), back, mat4_column(world, 3))};

    doc_value lens = doc_member(value, "orthographic");
    if (lens.json) {
        c.half_height = fabs(doc_number(doc_required(lens, "ymag"), 0));
    } else {
        lens = doc_required(value, "perspective");
        double half_fov = doc_number(doc_required(lens, "yfov"), 0) / 2;
        c.tan_half_fov = half_fov > 0 && half_fov < M_PI / 2 ? angle_sin(half_fov) / angle_cos(half_fov) : 0;
    }
    if (c.half_height == 0 && c.tan_half_fov == 0)
        doc_fail(lens, "the field of view is out of range");
    c.z_near = doc_number(doc_member(lens, "znear"), 0);
    c.z_far = doc_number(doc_member(lens, "zfar"), 0);
    return c;
}

void gltf_read_nodes(doc_reader *r, scene_pass *pass)
{
    hierarchy h = read_hierarchy(r);
    r->scene->has_camera = true;
    r->scene->camera = camera_default();
    for (const node *n = h.nodes; n < h.nodes + h.count; n++) {
        if (!h.nodes[n->root].shown)
            continue;
        doc_value mesh = gltf_follow(doc_member(n->value, "mesh"), "meshes");
        doc_value own_camera = gltf_follow(doc_member(n->value, "camera"), "cameras");
        if (mesh.json)
            add_draws(&h, n, mesh, pass);
        if (own_camera.json && r->scene->camera.fits_subject)
            r->scene->camera = read_camera(own_camera, &n->world);
    }
}
