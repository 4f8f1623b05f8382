/* Writes the square's glTF with a test's changes applied. */
#include "tests/client/square.h"

#include <jansson.h>

#include "tests/client/support.h"

static const struct {
    float corners[12];
    uint8_t indices[8];
    int16_t shorts[16];
    float offset[3];
    uint8_t joints[16], weights[16];
    float uvs[8];
} buffer = {.corners = {-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0},
            .indices = {0, 1, 2, 2, 1, 3, 2, 0},
            .shorts = {32767, -32768, 9, 9, 0, -32767, 9, 9, 1, 2, 9, 9, 3, 4, 9, 9},
            .offset = {5, 6, 7},
            .weights = {255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0},
            .uvs = {0, 1, 1, 1, 0, 0, 1, 0}};

static const char model[] =
    "{'asset': {'version': '2.0'}, 'buffers': [{'uri': 'square.bin', 'byteLength': 164}],"
    " 'bufferViews': [{'buffer': 0, 'byteLength': 48}, {'buffer': 0, 'byteOffset': 48, 'byteLength': 8},"
    "   {'buffer': 0, 'byteOffset': 56, 'byteLength': 32, 'byteStride': 8},"
    "   {'buffer': 0, 'byteOffset': 88, 'byteLength': 12}, {'buffer': 0, 'byteOffset': 100, 'byteLength': "
    "16},"
    "   {'buffer': 0, 'byteOffset': 116, 'byteLength': 16}, {'buffer': 0, 'byteOffset': 132, 'byteLength': "
    "32}],"
    " 'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 4, 'type': 'VEC3'},"
    "   {'bufferView': 1, 'componentType': 5121, 'count': 6, 'type': 'SCALAR'},"
    "   {'bufferView': 6, 'componentType': 5126, 'count': 4, 'type': 'VEC2'}],"
    " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'indices': 1}]}], 'nodes': [{'mesh': 0}]}";

static json_t *parse(const char *text)
{
    char *quoted = format("%s", text);
    for (char *c = quoted; *c; c++)
        *c = *c == '\'' ? '"' : *c;
    json_error_t error;
    json_t *json = json_loads(quoted, 0, &error);
    if (!json)
        fail_msg("%s in %s", error.text, text);
    return json;
}

void square_write(const char *path, const char *changes)
{
    json_t *root = parse(model), *replacements = parse(changes);
    json_array_extend(json_object_get(root, "accessors"), json_object_get(replacements, "accessors"));
    json_object_del(replacements, "accessors");
    json_object_update_new(root, replacements);
    assert_int_equal(json_dump_file(root, path, JSON_INDENT(1)), 0);
    json_decref(root);
    write_bytes("square.bin", &buffer, sizeof buffer);
}
