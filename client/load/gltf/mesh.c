/* Turns a glTF primitive into a mesh of points, lines or triangles. Strips, loops and fans are expanded
 * into indexed lists. */
#include "client/load/gltf/reader.h"

const char *const gltf_attribute_names[SCENE_ATTRIBUTE_COUNT] = {"POSITION",   "NORMAL",     "TANGENT",
                                                                 "TEXCOORD_0", "TEXCOORD_1", "COLOR_0"};

typedef enum primitive_mode {
    POINTS,
    LINES,
    LINE_LOOP,
    LINE_STRIP,
    TRIANGLES,
    TRIANGLE_STRIP,
    TRIANGLE_FAN
} primitive_mode;

static const struct {
    scene_topology topology;
    uint32_t vertices_each;
    bool shares_vertices;
} modes[] = {
    [POINTS] = {SCENE_POINTS, 1, false},         [LINES] = {SCENE_LINES, 2, false},
    [LINE_LOOP] = {SCENE_LINES, 2, true},        [LINE_STRIP] = {SCENE_LINES, 2, true},
    [TRIANGLES] = {SCENE_TRIANGLES, 3, false},   [TRIANGLE_STRIP] = {SCENE_TRIANGLES, 3, true},
    [TRIANGLE_FAN] = {SCENE_TRIANGLES, 3, true},
};

/* The position, in a strip, loop or fan of `count` vertices, of one vertex of one line or triangle. Every
 * second triangle of a strip swaps two vertices, to keep its winding. */
static uint32_t shared_vertex(primitive_mode mode, uint32_t shape, uint32_t vertex, uint32_t count)
{
    if (mode == TRIANGLE_FAN && vertex == 0)
        return 0;
    if (mode == TRIANGLE_STRIP && shape % 2 && vertex)
        return shape + 3 - vertex;
    return (shape + vertex) % count;
}

/* Expands a strip, loop or fan into a list, so that the renderer needs three topologies and not seven. */
static void expand_to_list(doc_value primitive, arena *a, scene_mesh *mesh, primitive_mode mode,
                           uint32_t count)
{
    uint32_t vertices_each = modes[mode].vertices_each,
             shapes = mode == LINE_LOOP ? count : count - vertices_each + 1;
    uint32_t *list = gltf_allocate(primitive, a, (size_t)shapes * vertices_each, sizeof *list);
    for (uint32_t i = 0; i < shapes * vertices_each; i++) {
        uint32_t at = shared_vertex(mode, i / vertices_each, i % vertices_each, count);
        list[i] = mesh->indices ? mesh->indices[at] : at;
    }
    mesh->indices = list;
    mesh->index_count = shapes * vertices_each;
}

/* False when there are too few vertices for one shape. */
static bool read_shapes(doc_value primitive, arena *a, scene_mesh *mesh)
{
    doc_value indices = doc_member(primitive, "indices"), mode_value = doc_member(primitive, "mode");
    uint32_t mode = doc_unsigned(mode_value, TRIANGLES);
    if (mode >= COUNT_OF(modes))
        doc_fail(mode_value, "%u is not a primitive mode", mode);
    mesh->topology = modes[mode].topology;
    if (indices.json) {
        mesh->index_count = gltf_accessor_count(indices);
        mesh->indices = gltf_read_integers(indices, a, mesh->index_count, 1);
    }
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        if (mesh->indices[i] >= mesh->vertex_count)
            doc_fail(indices, "index %u is past the %u vertices", mesh->indices[i], mesh->vertex_count);
    }
    uint32_t count = indices.json ? mesh->index_count : mesh->vertex_count;
    if (count < modes[mode].vertices_each)
        return false;
    if (modes[mode].shares_vertices)
        expand_to_list(primitive, a, mesh, mode, count);
    return true;
}

bool gltf_read_primitive(doc_value primitive, arena *a, scene_mesh *mesh)
{
    doc_value attributes = doc_required(primitive, "attributes");
    doc_value positions = doc_member(attributes, gltf_attribute_names[SCENE_POSITION]);
    if (!positions.json)
        return false;
    gltf_decode_draco(primitive);
    *mesh = (scene_mesh){.vertex_count = gltf_accessor_count(positions)};
    if (!read_shapes(primitive, a, mesh))
        return false;
    for (scene_attribute i = 0; i < SCENE_ATTRIBUTE_COUNT; i++) {
        doc_value index = doc_member(attributes, gltf_attribute_names[i]);
        if (index.json)
            mesh->attributes[i] = gltf_read_floats(index, a, mesh->vertex_count, scene_attribute_size(i),
                                                   i == SCENE_COLOR ? GLTF_PAD_WITH_ONE : GLTF_EXACT);
    }
    return true;
}
