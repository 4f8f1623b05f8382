/* Walks the node hierarchy, turning meshes into draws and finding the camera. */
#include <math.h>

#include "demo/gltf/reader.h"

static const uint32_t no_parent = UINT32_MAX;

typedef struct node {
    gltf_value value;
    uint32_t parent;
    uint32_t root;
    mat4 world;
    bool shown; /* of a root: whether it is in the default scene */
} node;

typedef struct hierarchy {
    gltf_reader *reader;
    node *nodes;
    size_t count;
} hierarchy;

/* The draws of a mesh, before any transform. */
typedef ARRAY(scene_draw) draw_list;

static node *follow_node(const hierarchy *h, gltf_value index)
{
    gltf_follow(index, "nodes");
    return &h->nodes[gltf_unsigned(index, 0)];
}

static mat4 local_transform(gltf_value value)
{
    gltf_value matrix = gltf_member(value, "matrix");
    if (matrix.json) {
        double numbers[16];
        mat4 transform;
        gltf_numbers(matrix, numbers, 16);
        memcpy(transform.m, numbers, sizeof numbers);
        return transform;
    }
    double t[3] = {0, 0, 0}, rotation[4] = {0, 0, 0, 1}, s[3] = {1, 1, 1};
    gltf_numbers(gltf_member(value, "translation"), t, 3);
    gltf_numbers(gltf_member(value, "rotation"), rotation, 4);
    gltf_numbers(gltf_member(value, "scale"), s, 3);
    return mat4_compose((vec3){t[0], t[1], t[2]}, rotation, (vec3){s[0], s[1], s[2]});
}

static void link_parents(const hierarchy *h)
{
    for (uint32_t i = 0; i < h->count; i++) {
        gltf_value children = gltf_member(h->nodes[i].value, "children");
        for (size_t k = 0; k < gltf_length(children); k++) {
            node *child = follow_node(h, gltf_item(children, k));
            if (child->parent != no_parent)
                gltf_fail(child->value, "it is the child of more than one node");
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
        gltf_value children = gltf_member(n->value, "children");
        for (size_t k = 0; k < gltf_length(children); k++)
            queue[queued++] = follow_node(h, gltf_item(children, k));
    }
    if (queued < h->count)
        gltf_fail(gltf_member(gltf_root(h->reader), "nodes"), "a node is its own ancestor");
}

/* A file with no scenes shows all of its nodes. */
static void mark_default_scene(const hierarchy *h)
{
    gltf_value root = gltf_root(h->reader), scenes = gltf_member(root, "scenes");
    gltf_value chosen = gltf_follow(gltf_member(root, "scene"), "scenes");
    if (!chosen.json && gltf_length(scenes))
        chosen = gltf_item(scenes, 0);
    for (size_t i = 0; i < h->count; i++)
        h->nodes[i].shown = !chosen.json;
    gltf_value roots = gltf_member(chosen, "nodes");
    for (size_t i = 0; i < gltf_length(roots); i++)
        h->nodes[follow_node(h, gltf_item(roots, i))->root].shown = true;
}

static hierarchy read_hierarchy(gltf_reader *r)
{
    gltf_value list = gltf_member(gltf_root(r), "nodes");
    hierarchy h = {r, arena_array(&r->scratch, node, gltf_length(list)), gltf_length(list)};
    for (size_t i = 0; i < h.count; i++)
        h.nodes[i] = (node){.value = gltf_item(list, i), .parent = no_parent};
    link_parents(&h);
    place_nodes(&h);
    mark_default_scene(&h);
    return h;
}

static void read_skin(const hierarchy *h, gltf_value skin, gltf_pose *pose)
{
    arena *scratch = &h->reader->scratch;
    gltf_value joints = gltf_required(skin, "joints"), accessor = gltf_member(skin, "inverseBindMatrices");
    pose->joint_count = gltf_length(joints);
    const float *binds =
        accessor.json ? gltf_read_floats(accessor, scratch, pose->joint_count, 16, false) : NULL;
    mat4 *matrices = arena_array(scratch, mat4, pose->joint_count);
    for (size_t i = 0; i < pose->joint_count; i++) {
        mat4 bind = mat4_identity();
        for (int k = 0; binds && k < 16; k++)
            bind.m[k / 4][k % 4] = binds[16 * i + k];
        matrices[i] = mat4_multiply(&follow_node(h, gltf_item(joints, i))->world, &bind);
    }
    pose->joints = matrices;
}

static draw_list *read_mesh(gltf_value mesh, const gltf_pose *pose)
{
    arena *scratch = &mesh.reader->scratch;
    draw_list *draws = arena_new(scratch, draw_list);
    gltf_value primitives = gltf_required(mesh, "primitives");
    for (size_t i = 0; i < gltf_length(primitives); i++) {
        gltf_value primitive = gltf_item(primitives, i);
        scene_draw draw = {.mesh = gltf_read_primitive(primitive, pose)};
        if (!draw.mesh)
            continue;
        draw.material = gltf_read_material(primitive, draw.mesh);
        draw.sorted = draw.material->program.blend != SCENE_OPAQUE;
        array_push(scratch, draws, draw);
    }
    return draws;
}

static void add_draws(const hierarchy *h, const node *n, gltf_value mesh, scene_pass *pass)
{
    gltf_value skin = gltf_follow(gltf_member(n->value, "skin"), "skins");
    gltf_value own_weights = gltf_member(n->value, "weights");
    gltf_pose pose = {.weights = own_weights.json ? own_weights : gltf_member(mesh, "weights")};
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

static camera read_camera(gltf_value value, const mat4 *world)
{
    vec3 back = vec3_normalize(mat4_column(world, 2));
    vec3 right = vec3_normalize(vec3_cross(mat4_column(world, 1), back));
    if (!(vec3_length(right) > 0))
        gltf_fail(value, "its node's transform gives it no direction");
    camera c = {.pose = mat4_from_axes(right, vec3_cross(back, right), back, mat4_column(world, 3))};

    gltf_value lens = gltf_member(value, "orthographic");
    if (lens.json) {
        c.half_height = fabs(gltf_number(gltf_required(lens, "ymag"), 0));
    } else {
        lens = gltf_required(value, "perspective");
        double half_fov = gltf_number(gltf_required(lens, "yfov"), 0) / 2;
        c.tan_half_fov = half_fov > 0 && half_fov < M_PI / 2 ? angle_sin(half_fov) / angle_cos(half_fov) : 0;
    }
    if (c.half_height == 0 && c.tan_half_fov == 0)
        gltf_fail(lens, "the field of view is out of range");
    c.z_near = gltf_number(gltf_member(lens, "znear"), 0);
    c.z_far = gltf_number(gltf_member(lens, "zfar"), 0);
    return c;
}

void gltf_read_nodes(gltf_reader *r, scene_pass *pass)
{
    hierarchy h = read_hierarchy(r);
    r->scene->has_camera = true;
    r->scene->camera = camera_default();
    for (const node *n = h.nodes; n < h.nodes + h.count; n++) {
        if (!h.nodes[n->root].shown)
            continue;
        gltf_value mesh = gltf_follow(gltf_member(n->value, "mesh"), "meshes");
        gltf_value own_camera = gltf_follow(gltf_member(n->value, "camera"), "cameras");
        if (mesh.json)
            add_draws(&h, n, mesh, pass);
        if (own_camera.json && r->scene->camera.fits_subject)
            r->scene->camera = read_camera(own_camera, &n->world);
    }
}
