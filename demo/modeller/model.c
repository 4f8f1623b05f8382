/* The JSON and the binary chunk of a model that is being built. */
#include "demo/modeller/model.h"

#include "base/os/file.h"

void model_start(model *m)
{
    m->root = json_pack("{s{ssss} si s[{s[]}]}", "asset", "version", "2.0", "generator", "tilewave-modeller",
                        "scene", 0, "scenes", "nodes");
}

int model_add(model *m, const char *list, json_t *item)
{
    if (!json_object_get(m->root, list))
        json_object_set_new(m->root, list, json_array());
    json_t *items = json_object_get(m->root, list);
    if (json_array_append_new(items, item) != 0)
        longjmp(*m->memory.on_failure, 1);
    return (int)json_array_size(items) - 1;
}

int model_add_view(model *m, const void *data, size_t size)
{
    size_t offset = m->binary.count;
    for (size_t i = 0; i < align_up(size, 4); i++)
        array_push(&m->memory, &m->binary, i < size ? ((const uint8_t *)data)[i] : 0);
    return model_add(m, "bufferViews",
                     json_pack("{sisisi}", "buffer", 0, "byteOffset", (int)offset, "byteLength", (int)size));
}

int model_add_mesh(model *m, const json_t *geometry, int material)
{
    json_t *primitive = json_deep_copy(geometry);
    json_object_set_new(primitive, "material", json_integer(material));
    return model_add(m, "meshes", json_pack("{s[o]}", "primitives", primitive));
}

static void add_node(model *m, const char *kind, int index, const mat4 *transform)
{
    json_t *matrix = json_array();
    for (int i = 0; i < 16; i++)
        json_array_append_new(matrix, json_real(transform->m[i / 4][i % 4]));
    int node = model_add(m, "nodes", json_pack("{siso}", kind, index, "matrix", matrix));
    json_t *scene = json_array_get(json_object_get(m->root, "scenes"), 0);
    json_array_append_new(json_object_get(scene, "nodes"), json_integer(node));
}

void model_place(model *m, int mesh, const mat4 *transform)
{
    add_node(m, "mesh", mesh, transform);
}

void model_place_camera(model *m, const mat4 *pose, double vertical_fov)
{
    json_t *camera =
        json_pack("{sss{sfsf}}", "type", "perspective", "perspective", "yfov", vertical_fov, "znear", 0.2);
    add_node(m, "camera", model_add(m, "cameras", camera), pose);
}

mat4 model_aim(vec3 origin, vec3 back, vec3 up)
{
    vec3 z = vec3_normalize(back), x = vec3_normalize(vec3_cross(up, z));
    return mat4_from_axes(x, vec3_cross(z, x), z, origin);
}

static uint8_t *put_header(uint8_t *at, const void *first, const void *second)
{
    memcpy(at, first, 4);
    memcpy(at + 4, second, 4);
    return at + 8;
}

bool model_write(model *m, const char *path, tw_error *error)
{
    model_add(m, "buffers", json_pack("{si}", "byteLength", (int)m->binary.count));
    size_t flags = JSON_COMPACT | JSON_REAL_PRECISION(9);
    uint32_t json_size = align_up(json_dumpb(m->root, NULL, 0, flags), 4), binary_size = m->binary.count;
    uint32_t version = 2, size = 12 + 8 + json_size + 8 + binary_size;

    uint8_t *file = arena_alloc(&m->memory, size, 1), *at = put_header(file, "glTF", &version);
    memcpy(at, &size, sizeof size);
    at = put_header(at + sizeof size, &json_size, "JSON");
    memset(at, ' ', json_size);
    json_dumpb(m->root, (char *)at, json_size, flags);
    memcpy(put_header(at + json_size, &binary_size, "BIN"), m->binary.data, binary_size);
    return file_write(path, file, size, error);
}
