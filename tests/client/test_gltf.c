/* The glTF reader gives the right vertices, and refuses what is wrong by name. */
#include "base/os/file.h"
#include "client/load/load.h"
#include "tests/client/square.h"
#include "tests/client/support.h"

#define MESH(primitive) "'meshes': [{'primitives': [{" primitive "}]}]"
#define POSITIONS_FROM(accessor) "{'accessors': [{" accessor "}], " MESH("'attributes': {'POSITION': 3}") "}"

static scene loaded;

static int unload(void **state)
{
    scene_free(&loaded);
    return scratch_leave(state);
}

static bool try_to_load(const char *path, tw_error *error)
{
    scene_free(&loaded);
    return scene_load(&loaded, path, &(scene_options){0}, error);
}

/* The first draw. */
static const scene_draw *load(const char *changes)
{
    tw_error error;
    square_write("m.gltf", changes);
    if (!try_to_load("m.gltf", &error))
        fail_msg("%s", error.text);
    return loaded.passes.data[0]->draws.data;
}

static void assert_corner(const scene_draw *draw, size_t corner, vec3 expected)
{
    vec3 position =
        mat4_point(&draw->transform, vec3_load(&draw->mesh->attributes[SCENE_POSITION][3 * corner]));
    if (vec3_length(vec3_subtract(position, expected)) > 1e-5)
        fail_msg("corner %zu is at (%g, %g, %g)", corner, position.x, position.y, position.z);
}

static void strips_loops_and_fans_become_lists(void **state)
{
    (void)state;
    static const struct {
        int mode;
        scene_topology topology;
        uint32_t count, indices[8];
    } cases[] = {{0, SCENE_POINTS, 0, {0}},
                 {1, SCENE_LINES, 0, {0}},
                 {2, SCENE_LINES, 8, {0, 1, 1, 2, 2, 3, 3, 0}},
                 {3, SCENE_LINES, 6, {0, 1, 1, 2, 2, 3}},
                 {5, SCENE_TRIANGLES, 6, {0, 1, 2, 1, 3, 2}},
                 {6, SCENE_TRIANGLES, 6, {0, 1, 2, 0, 2, 3}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const scene_mesh *mesh =
            load(format("{" MESH("'attributes': {'POSITION': 0}, 'mode': %d") "}", cases[i].mode))->mesh;
        assert_int_equal(mesh->topology, cases[i].topology);
        assert_int_equal(mesh->index_count, cases[i].count);
        assert_memory_equal(mesh->indices, cases[i].indices, cases[i].count * sizeof(uint32_t));
    }
}

static void reads_interleaved_and_normalized_accessors(void **state)
{
    (void)state;
    const scene_mesh *mesh =
        load("{'accessors': [{'bufferView': 2, 'componentType': 5122, 'count': 4, 'type': 'VEC2', "
             "'normalized': true},"
             " {'bufferView': 2, 'componentType': 5122, 'count': 4, 'type': 'VEC2'},"
             " {'bufferView': 5, 'componentType': 5121, 'count': 4, 'type': 'VEC3', 'normalized': "
             "true}], " MESH(
                 "'attributes': {'POSITION': 0, 'TEXCOORD_0': 3, 'TEXCOORD_1': 4, 'COLOR_0': 5}") "}")
            ->mesh;
    assert_memory_equal(mesh->attributes[SCENE_UV0], ((float[]){1, -1, 0, -1}), sizeof(float[4]));
    assert_memory_equal(mesh->attributes[SCENE_UV1], ((float[]){32767, -32768, 0, -32767, 1, 2, 3, 4}),
                        sizeof(float[8]));
    assert_memory_equal(mesh->attributes[SCENE_COLOR], ((float[]){1, 0, 0, 1, 0, 1, 0, 1}), sizeof(float[8]));
}

#define SPARSE                                                                                    \
    "'componentType': 5126, 'type': 'VEC3', 'sparse': {'count': 1, 'values': {'bufferView': 3}, " \
    "'indices': {'bufferView': 1, 'byteOffset': 5, 'componentType': 5121}}"

static void sparse_values_replace_stored_ones_or_zeros(void **state)
{
    (void)state;
    const scene_draw *draw = load(POSITIONS_FROM("'bufferView': 0, 'count': 4, " SPARSE));
    assert_corner(draw, 2, (vec3){-1, 1, 0});
    assert_corner(draw, 3, (vec3){5, 6, 7});
    draw = load(POSITIONS_FROM("'count': 4, " SPARSE));
    assert_corner(draw, 2, (vec3){0, 0, 0});
    assert_corner(draw, 3, (vec3){5, 6, 7});
}

static void nodes_inherit_transforms_and_share_meshes(void **state)
{
    (void)state;
    const scene_draw *draws =
        load("{'nodes': [{'mesh': 0, 'scale': [2, 1, 1], 'translation': [1, 0, 0]}, {'mesh': 0},"
             " {'children': [0], 'rotation': [0, 0, 0.707, 0.707]},"
             " {'mesh': 0, 'matrix': [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,9,1]}],"
             " 'scenes': [{'nodes': [1]}, {'nodes': [2, 3]}], 'scene': 1}");
    assert_int_equal(loaded.passes.data[0]->draws.count, 2 + 1); /* and the backdrop */
    assert_corner(&draws[0], 3, (vec3){-1, 3, 0});
    assert_corner(&draws[1], 3, (vec3){1, 1, 9});
    assert_ptr_equal(draws[0].mesh, draws[1].mesh);
}

static void primitives_share_vertices_and_are_bounded_by_those_they_use(void **state)
{
    (void)state;
    const scene_draw *draws =
        load("{'accessors': [{'bufferView': 1, 'componentType': 5121, 'count': 2, 'type': 'SCALAR'}],"
             " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'indices': 3, 'mode': 1},"
             " {'attributes': {'POSITION': 0}, 'indices': 1}]}]}");
    assert_ptr_equal(draws[0].mesh->attributes[SCENE_POSITION], draws[1].mesh->attributes[SCENE_POSITION]);
    assert_true(draws[0].mesh->bounds.high.y == -1 && draws[1].mesh->bounds.high.y == 1);
}

static void morph_weights_come_from_the_node_or_else_the_mesh(void **state)
{
    (void)state;
    const scene_draw *draws = load("{'meshes': [{'weights': [0.5], 'primitives': [{'attributes': "
                                   "{'POSITION': 0}, 'targets': [{'POSITION': 0}]}]}],"
                                   " 'nodes': [{'mesh': 0}, {'mesh': 0, 'weights': [2]}]}");
    assert_corner(&draws[0], 3, (vec3){1.5, 1.5, 0});
    assert_corner(&draws[1], 3, (vec3){3, 3, 0});
}

static void joints_alone_place_a_skinned_mesh(void **state)
{
    (void)state;
    const scene_draw *draw = load(
        "{'accessors': [{'bufferView': 4, 'componentType': 5121, 'count': 4, 'type': 'VEC4'},"
        " {'bufferView': 5, 'componentType': 5121, 'count': 4, 'type': 'VEC4', 'normalized': true}], " MESH(
            "'attributes': {'POSITION': 0, 'JOINTS_0': 3, 'WEIGHTS_0': 4}") ", 'skins': [{'joints': [1]}],"
                                                                            " 'nodes': [{'mesh': 0, 'skin': "
                                                                            "0, 'translation': [50, 0, 0]}, "
                                                                            "{'translation': [0, 2, 0]}]}");
    assert_corner(draw, 3, (vec3){1, 3, 0});
}

static void reads_data_uris_and_encoded_names(void **state)
{
    (void)state;
    write_bytes("a b\xc3\xa9.bin", (float[12]){[3] = 4, [7] = 5}, sizeof(float[12]));
    static const char *const uris[] = {
        "a%20b%C3%a9.bin",
        "data:application/"
        "octet-stream;base64,AAAAAAAAAAAAAAAAAACAQAAAAAAAAAAAAAAAAAAAoEAAAAAAAAAAAAAAAAAAAAAA"};
    for (size_t i = 0; i < COUNT_OF(uris); i++) {
        const scene_draw *draw = load(format(
            "{'buffers': [{'byteLength': 48, 'uri': '%s'}], " MESH("'attributes': {'POSITION': 0}") "}",
            uris[i]));
        assert_corner(draw, 1, (vec3){4, 0, 0});
        assert_corner(draw, 2, (vec3){0, 5, 0});
    }
}

static void warns_of_extensions_that_it_can_do_without(void **state)
{
    (void)state;
    load("{'extensionsUsed': ['KHR_materials_unlit', 'ACME_materials_fur'], 'extensionsRequired': "
         "['KHR_mesh_quantization']}");
    assert_int_equal(loaded.warnings.count, 1);
    assert_string_equal(loaded.warnings.data[0], "drawn without ACME_materials_fur");
}

static void errors_name_the_member_at_fault(void **state)
{
    (void)state;
    static const struct {
        const char *changes, *message;
    } cases[] = {
        {"{'asset': {'version': '1.0'}}", "glTF version 1.0 is not supported"},
        {"{'extensionsRequired': ['KHR_texture_basisu']}", "requires KHR_texture_basisu"},
        {"{'nodes': [{'mesh': 7}]}", "nodes[0].mesh: refers to meshes[7], but there are 1"},
        {"{'nodes': [{'mesh': -1}]}", "nodes[0].mesh: expected a whole number"},
        {"{'nodes': [{'mesh': 0, 'scale': [1, 1]}]}", "nodes[0].scale: expected 3 numbers"},
        {"{'nodes': [{'mesh': 0, 'scale': [1e300, 1, 1]}]}", "too large to draw"},
        {"{'nodes': [{'children': [1]}, {'children': [0]}]}", "a node is its own ancestor"},
        {"{'nodes': [{'children': [1, 1]}, {}]}", "nodes[1]: it is the child of more than one node"},
        {"{'nodes': [{}]}", "no mesh to draw"},
        {"{'nodes': 3}", "nodes: expected an array"},
        {"{'buffers': [{'uri': 'gone.bin', 'byteLength': 4}]}", "buffers[0].uri: gone.bin: cannot open"},
        {"{'buffers': [{'uri': 'square.bin', 'byteLength': 999}]}", "'square.bin' is cut off"},
        {"{'buffers': [{'uri': 'square.bin', 'byteLength': 50}]}", "bufferViews[1]: it ends at byte 56"},
        {"{'buffers': [{'uri': 'data:;base64,#', 'byteLength': 1}]}", "not valid base64"},
        {"{'buffers': [{'uri': 'file:///square.bin', 'byteLength': 1}]}", "is a URL"},
        {POSITIONS_FROM("'bufferView': 0, 'componentType': 5126, 'count': 5, 'type': 'VEC3'"),
         "accessors[3]: it ends at byte 60"},
        {POSITIONS_FROM("'componentType': 5126, 'count': 4000000000, 'type': 'VEC3'"), "more than the limit"},
        {POSITIONS_FROM("'componentType': 5126, 'count': 4, 'type': 'VEC2'"),
         "is a VEC2, where a VEC3 is needed"},
        {POSITIONS_FROM("'count': 3, " SPARSE), "index 3 is past the accessor's 3 elements"},
        {"{'accessors': [{'componentType': 5126, 'count': 3, 'type': 'VEC3'}], " MESH(
             "'attributes': {'POSITION': 3}, 'indices': 1") "}",
         "primitives[0].indices: index 3 is past the 3 vertices"},
        {"{'accessors': [{'componentType': 5126, 'count': 3, 'type': 'VEC3'}], " MESH(
             "'attributes': {'POSITION': 0, 'NORMAL': 3}") "}",
         "has 3 elements, where 4 are needed"},
        {"{" MESH("'attributes': {'POSITION': 0}, 'mode': 7") "}", "7 is not a primitive mode"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        tw_error error;
        square_write("m.gltf", cases[i].changes);
        assert_false(try_to_load("m.gltf", &error));
        assert_memory_equal(error.text, "m.gltf: ", strlen("m.gltf: "));
        assert_contains(error.text, cases[i].message);
    }
}

/* Under the sanitizers this shows that no count, offset or index is trusted. */
static void damaged_files_load_or_are_refused(void **state)
{
    (void)state;
    tw_error error;
    size_t size, refused = 0;
    const char *whole = file_read(scratch_memory(), DEMO_SCENES "still_life.glb", &size, &error);
    assert_non_null(whole);
    char *damaged = arena_copy(scratch_memory(), whole, size);
    size_t json_end = (size_t)((const char *)memmem(whole, size, "BIN", 4) - whole);
    uint64_t seed = 1;
    for (int round = 0; round < 150; round++) {
        size_t at = test_random(&seed) % json_end;
        at += strcspn(whole + at, "0123456789");
        damaged[at] = (char)('0' + test_random(&seed) % 10);
        write_bytes("damaged.glb", damaged, size);
        damaged[at] = whole[at];
        if (!try_to_load("damaged.glb", &error)) {
            assert_contains(error.text, "damaged.glb: ");
            refused++;
        }
    }
    assert_in_range(refused, 10, 140);

    for (size_t length = 4; length < size; length = length * 3 / 2) {
        write_bytes("cut.glb", whole, length);
        assert_false(try_to_load("cut.glb", &error));
        assert_contains(error.text, "cut.glb: the file is cut off");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strips_loops_and_fans_become_lists),
        cmocka_unit_test(reads_interleaved_and_normalized_accessors),
        cmocka_unit_test(sparse_values_replace_stored_ones_or_zeros),
        cmocka_unit_test(nodes_inherit_transforms_and_share_meshes),
        cmocka_unit_test(primitives_share_vertices_and_are_bounded_by_those_they_use),
        cmocka_unit_test(morph_weights_come_from_the_node_or_else_the_mesh),
        cmocka_unit_test(joints_alone_place_a_skinned_mesh),
        cmocka_unit_test(reads_data_uris_and_encoded_names),
        cmocka_unit_test(warns_of_extensions_that_it_can_do_without),
        cmocka_unit_test(errors_name_the_member_at_fault),
        cmocka_unit_test(damaged_files_load_or_are_refused),
    };
    return cmocka_run_group_tests(tests, scratch_enter, unload);
}
