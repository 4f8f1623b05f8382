/* The node hierarchy: checks that it is a forest, and finds the part of it that the default scene shows. */
#include "client/load/gltf/reader.h"

gltf_node *gltf_follow_node(doc_value index)
{
    gltf_follow(index, "nodes");
    return &gltf_of(index.reader)->nodes.data[doc_unsigned(index, 0)];
}

static rig_node *read_transform(doc_value value)
{
    arena *memory = &value.reader->scene->memory;
    rig_node transform = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};
    doc_value matrix = doc_member(value, "matrix");
    if (matrix.json) {
        double numbers[16];
        doc_numbers(matrix, numbers, 16);
        transform.matrix = arena_copy(memory, numbers, sizeof numbers);
    } else {
        doc_numbers(doc_member(value, "translation"), transform.translation, 3);
        doc_numbers(doc_member(value, "rotation"), transform.rotation, 4);
        doc_numbers(doc_member(value, "scale"), transform.scale, 3);
    }
    return arena_copy(memory, &transform, sizeof transform);
}

static void link_parents(const gltf_reader *r)
{
    array_foreach (n, &r->nodes) {
        doc_value children = doc_member(n->value, "children");
        for (size_t k = 0; k < doc_length(children); k++) {
            gltf_node *child = gltf_follow_node(doc_item(children, k));
            if (child->transform->parent)
                doc_fail(child->value, "it is the child of more than one node");
            child->transform->parent = n->transform;
        }
    }
}

/* Breadth first from the roots, so that depth costs no stack. With one parent each, what is left is a cycle.
 */
static void order_nodes(gltf_reader *r)
{
    scene *s = r->file.scene;
    gltf_node **queue = arena_array(&r->file.scratch, gltf_node *, r->nodes.count);
    size_t queued = 0;
    array_foreach (n, &r->nodes) {
        if (!n->transform->parent)
            queue[queued++] = n->root = n;
    }
    for (size_t i = 0; i < queued; i++) {
        array_push(&s->memory, &s->rig->nodes, queue[i]->transform);
        doc_value children = doc_member(queue[i]->value, "children");
        for (size_t k = 0; k < doc_length(children); k++) {
            queue[queued] = gltf_follow_node(doc_item(children, k));
            queue[queued]->is_hidden |= queue[i]->is_hidden;
            queue[queued++]->root = queue[i]->root;
        }
    }
    if (queued < r->nodes.count)
        doc_fail(doc_member(doc_root(&r->file), "nodes"), "a node is its own ancestor");
}

/* A file with no scenes shows all of its nodes. */
static void mark_default_scene(gltf_reader *r)
{
    doc_value root = doc_root(&r->file), scenes = doc_member(root, "scenes");
    doc_value chosen = gltf_follow(doc_member(root, "scene"), "scenes");
    if (!chosen.json && doc_length(scenes))
        chosen = doc_item(scenes, 0);
    array_foreach (n, &r->nodes)
        n->in_scene = !chosen.json;
    doc_value roots = doc_member(chosen, "nodes");
    for (size_t i = 0; i < doc_length(roots); i++)
        gltf_follow_node(doc_item(roots, i))->root->in_scene = true;
}

/* Puts a node above all the roots that turns z to y. */
static void stand_upright(const gltf_reader *r)
{
    static const mat4 z_to_y = {{{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}, {0, 0, 0, 1}}};
    rig_node *top = arena_new(&r->file.scene->memory, rig_node);
    top->world = z_to_y;
    array_foreach (n, &r->nodes) {
        if (n->root == n)
            n->transform->parent = top;
    }
}

void gltf_read_nodes(doc_reader *file)
{
    gltf_reader *r = gltf_of(file);
    doc_value list = doc_member(doc_root(file), "nodes");
    if (doc_length(list) > SCENE_MAX_NODES)
        doc_fail(list, "%zu are more than the limit of %d", doc_length(list), SCENE_MAX_NODES);
    (void)array_reserve(&file->scratch, &r->nodes, doc_length(list));
    for (size_t i = 0; i < doc_length(list); i++) {
        doc_value value = doc_item(list, i);
        bool is_hidden =
            json_is_false(doc_member(gltf_extension(value, "KHR_node_visibility"), "visible").json);
        array_push(&file->scratch, &r->nodes,
                   (gltf_node){.value = value, .transform = read_transform(value), .is_hidden = is_hidden});
    }
    link_parents(r);
    order_nodes(r);
    mark_default_scene(r);
    if (r->options->staging.up == 'z')
        stand_upright(r);
}
