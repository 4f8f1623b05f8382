/* A draw's mesh: written out in the scene file, a built-in shape, or the geometry of a model. */
#include "client/load/gltf/gltf.h"
#include "client/load/scenefile/reader.h"
#include "client/scene/shapes.h"

enum {
    MAX_BARE_VERTICES = 1 << 24
};

static const char *const attribute_keys[SCENE_ATTRIBUTE_COUNT] = {"positions", "normals", "tangents",
                                                                  "uvs",       "uvs1",    "colors"};

/* Positions may leave out z, and colours alpha. */
static uint32_t given_width(doc_value array, scene_attribute attribute, uint32_t vertex_count)
{
    uint32_t full = scene_attribute_size(attribute);
    size_t first = json_array_size(json_array_get(array.json, 0));
    if (attribute == SCENE_POSITION)
        return first == 2 ? 2 : full;
    return attribute == SCENE_COLOR && scenefile_count_numbers(array) == 3 * (size_t)vertex_count ? 3 : full;
}

static const float *read_attribute(doc_value array, scene_attribute attribute, uint32_t vertex_count)
{
    uint32_t full = scene_attribute_size(attribute), width = given_width(array, attribute, vertex_count);
    for (size_t i = 0; i < doc_length(array); i++) {
        const json_t *group = json_array_get(array.json, i);
        if (json_is_array(group) && json_array_size(group) != width)
            doc_fail(doc_item(array, i), "expected %u numbers", width);
    }
    double *numbers = arena_array(&array.reader->scratch, double, (size_t)vertex_count *width);
    scenefile_numbers(array, numbers, (size_t)vertex_count * width);
    float *values = arena_array(&array.reader->scene->bulk, float, (size_t)vertex_count *full);
    for (size_t i = 0; i < (size_t)vertex_count * full; i++)
        values[i] = i % full < width ? (float)numbers[i / full * width + i % full] : attribute == SCENE_COLOR;
    return values;
}

static void read_indices(doc_value array, scene_mesh *mesh)
{
    mesh->index_count = scenefile_count_numbers(array);
    double *numbers = arena_array(&array.reader->scratch, double, mesh->index_count);
    uint32_t *indices = arena_array(&array.reader->scene->bulk, uint32_t, mesh->index_count);
    scenefile_numbers(array, numbers, mesh->index_count);
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        if (numbers[i] < 0 || numbers[i] >= mesh->vertex_count || numbers[i] != (uint32_t)numbers[i])
            doc_fail(array, "%g is not one of the %u vertices, which count from 0", numbers[i],
                     mesh->vertex_count);
        indices[i] = (uint32_t)numbers[i];
    }
    mesh->indices = indices;
}

static uint32_t count_vertices(doc_value value)
{
    doc_value count = doc_member(value, "count");
    if (count.json) {
        scenefile_refuse_keys(value, "positions normals tangents uvs uvs1 colors", "count");
        if (doc_unsigned(count, 0) > MAX_BARE_VERTICES)
            doc_fail(count, "expected at most %d vertices", MAX_BARE_VERTICES);
        return doc_unsigned(count, 0);
    }
    doc_value positions = doc_required(value, "positions");
    return divide_up(scenefile_count_numbers(positions), given_width(positions, SCENE_POSITION, 0));
}

static scene_mesh read_written(doc_value value)
{
    scenefile_check_keys(value, "topology positions normals tangents uvs uvs1 colors indices count");
    scene_mesh mesh = {.topology =
                           scenefile_choice(doc_member(value, "topology"), "triangles lines points", 0),
                       .vertex_count = count_vertices(value)};
    for (scene_attribute a = 0; a < SCENE_ATTRIBUTE_COUNT; a++) {
        doc_value array = doc_member(value, attribute_keys[a]);
        if (array.json)
            mesh.attributes[a] = read_attribute(array, a, mesh.vertex_count);
    }
    doc_value indices = doc_member(value, "indices");
    if (indices.json)
        read_indices(indices, &mesh);
    static const uint32_t vertices_each[] = {[SCENE_TRIANGLES] = 3, [SCENE_LINES] = 2, [SCENE_POINTS] = 1};
    uint32_t count = indices.json ? mesh.index_count : mesh.vertex_count;
    if (!count || count % vertices_each[mesh.topology])
        doc_fail(value, "%u %s do not make whole shapes of %u", count, indices.json ? "indices" : "vertices",
                 vertices_each[mesh.topology]);
    return mesh;
}

/* Meshes that share an array share its copy. */
static const void *copy_array(doc_reader *r, hash_map *copies, const void *array, size_t size)
{
    if (!array)
        return NULL;
    uintptr_t key[] = {(uintptr_t)array, size};
    void **copy = hash_map_slot(&r->scratch, copies, key, sizeof key);
    if (!*copy)
        *copy = arena_copy(&r->scene->bulk, array, size);
    return *copy;
}

static void copy_mesh(doc_reader *r, hash_map *copies, scene_mesh mesh)
{
    for (scene_attribute a = 0; a < SCENE_ATTRIBUTE_COUNT; a++)
        mesh.attributes[a] = copy_array(r, copies, mesh.attributes[a],
                                        sizeof(float) * scene_attribute_size(a) * mesh.vertex_count);
    mesh.indices = copy_array(r, copies, mesh.indices, sizeof(uint32_t) * mesh.index_count);
    scene_add_mesh(r->scene, mesh);
}

static void take_model(doc_value name, scenefile_draws *draws)
{
    scenefile_reader *r = scenefile_of(name);
    scene *s = r->file.scene, *model = &r->model;
    scene_options options = {.boundary = s->boundary, .animation = SCENE_CHOOSE_NONE, .may_go_unused = true};
    bool ok = scene_run_reader(model, gltf_read, scenefile_path(name), &options, r->file.error);
    array_foreach (file, &model->files)
        scene_note_file(s, *file);
    if (!ok)
        doc_pass_on_error(name);
    size_t first = s->meshes.count;
    hash_map copies = {0};
    array_foreach (mesh, &model->meshes)
        copy_mesh(&r->file, &copies, **mesh);
    array_foreach (draw, &scene_last_pass(model)->draws) {
        if (draw->mesh)
            array_push(&r->file.scratch, draws,
                       (scene_draw){.mesh = s->meshes.data[first + draw->mesh->index],
                                    .transform = draw->transform});
    }
    scene_free(model);
}

bool scenefile_is_model(doc_value mesh)
{
    const char *name = json_string_value(mesh.json);
    return name && gltf_is_model(name);
}

static const scene_mesh *read_single(doc_value value)
{
    scene *s = value.reader->scene;
    const char *name = json_string_value(value.json);
    if (!value.json)
        return NULL;
    if (name && strchr(name, '.'))
        doc_fail(value, "'%s' is not a model (" GLTF_EXTENSIONS ")", name);
    return scene_add_mesh(s, name ? scene_make_shape(&s->bulk, scenefile_choice(value, SCENEFILE_SHAPES, 0))
                                  : read_written(value));
}

const scenefile_draws *scenefile_read_mesh(doc_value value)
{
    arena *scratch = &value.reader->scratch;
    const char *name = json_string_value(value.json);
    void *unshared = NULL;
    void **slot = name ? hash_map_slot(scratch, &scenefile_of(value)->meshes, name, strlen(name)) : &unshared;
    if (*slot)
        return *slot;
    scenefile_draws *draws = *slot = arena_new(scratch, scenefile_draws);
    if (scenefile_is_model(value))
        take_model(value, draws);
    else
        array_push(scratch, draws, (scene_draw){.mesh = read_single(value), .transform = mat4_identity()});
    return draws;
}
