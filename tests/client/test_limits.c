/* A model or scene file reads nothing outside its folder, and cannot ask for more than the limits. */
#include <sys/stat.h>
#include <unistd.h>

#include "client/load/load.h"
#include "client/scene/limits.h"
#include "tests/client/square.h"
#include "tests/client/support.h"

/* The error; empty if the scene loads. */
static const char *outcome_of(const char *path, bool allow_outside)
{
    scene s;
    tw_error error;
    bool ok = scene_load(&s, path, &(scene_options){.boundary.allows_outside = allow_outside}, &error);
    scene_free(&s);
    return ok ? "" : format("%s", error.text);
}

static void write_model_with_buffer(const char *path, const char *uri)
{
    square_write(path, format("{'buffers': [{'uri': '%s', 'byteLength': 164}]}", uri));
}

/* square.bin lies outside the folder `in`, and in one whose name starts the same. */
static int set_up(void **state)
{
    if (scratch_enter(state))
        return -1;
    square_write("outside.gltf", "{}");
    return mkdir("in", 0777) || mkdir("in/deep", 0777) || mkdir("inner", 0777) ||
           link("square.bin", "in/own.bin") || link("square.bin", "inner/square.bin") ||
           symlink("../square.bin", "in/link.bin") || symlink("..", "in/up") ||
           symlink("own.bin", "in/alias.bin") || symlink("in", "shortcut") || mkfifo("in/pipe", 0666);
}

static void paths_that_leave_the_folder_need_the_flag(void **state)
{
    (void)state;
    char here[4096];
    assert_non_null(getcwd(here, sizeof here));
    const char *uris[] = {"../square.bin",         "%2e%2E%2fsquare.bin",        "..\\\\square.bin",
                          "deep/../../square.bin", "../inner/square.bin",        "link.bin",
                          "up/square.bin",         format("%s/square.bin", here)};
    for (size_t i = 0; i < COUNT_OF(uris); i++) {
        write_model_with_buffer("in/m.gltf", uris[i]);
        assert_contains(outcome_of("in/m.gltf", false), "pass --allow-outside");
        assert_string_equal(outcome_of("in/m.gltf", true), "");
    }
    write_model_with_buffer("in/m.gltf", "../missing/gone.bin");
    assert_contains(outcome_of("in/m.gltf", false), "pass --allow-outside");
}

static void paths_that_stay_inside_need_none(void **state)
{
    (void)state;
    static const char *const uris[] = {"./own.bin", "deep/../own.bin", "alias.bin", "../in/own.bin"};
    for (size_t i = 0; i < COUNT_OF(uris); i++) {
        write_model_with_buffer("in/m.gltf", uris[i]);
        assert_string_equal(outcome_of("in/m.gltf", false), "");
        assert_string_equal(outcome_of("shortcut/m.gltf", false), "");
    }
}

static void only_regular_local_files_are_read_even_with_the_flag(void **state)
{
    (void)state;
    static const char *const cases[][2] = {{"file:///own.bin", "is a URL"},
                                           {"pipe", "not a regular file"},
                                           {"deep", "not a regular file"},
                                           {"own.bin%00.png", "cannot hold %00"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_model_with_buffer("in/m.gltf", cases[i][0]);
        assert_contains(outcome_of("in/m.gltf", true), cases[i][1]);
    }
}

static void a_scene_file_sets_the_folder_for_all_that_it_uses(void **state)
{
    (void)state;
    write_text("out.frag", "void main() { gl_FragColor = vec4(1); }");
    write_text("out.glsl", "float shared_value() { return 1.0; }");
    write_text("in/own.frag", read_text("out.frag"));
    write_text("in/show.frag", "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p); }");
    write_model_with_buffer("in/deep/near.gltf", "../own.bin");
    write_model_with_buffer("in/deep/far.gltf", "../../square.bin");
    static const struct {
        const char *key, *value;
        bool is_outside;
    } cases[] = {{"model", "\"deep/near.gltf\"", false},
                 {"model", "\"deep/far.gltf\"", true},
                 {"model", "\"../outside.gltf\"", true},
                 {"fragment", "\"../out.frag\"", true},
                 {"fragment", "\"show.frag\", \"textures\": {\"iChannel0\": \"link.bin\"}", true},
                 {"common", "\"../out.glsl\", \"fragment\": \"own.frag\"", true},
                 {"mesh", "\"deep/near.gltf\", \"fragment\": \"own.frag\"", false},
                 {"mesh", "\"deep/far.gltf\", \"fragment\": \"own.frag\"", true}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_text("in/a.scene.json", format("{\"version\": 1, \"%s\": %s}", cases[i].key, cases[i].value));
        assert_string_equal(outcome_of("in/a.scene.json", cases[i].is_outside), "");
        if (cases[i].is_outside)
            assert_contains(outcome_of("in/a.scene.json", false), "pass --allow-outside");
    }
}

/* With commas between. */
static const char *repeat(const char *item, size_t count)
{
    size_t step = strlen(item) + 1;
    char *text = arena_alloc(scratch_memory(), count, step);
    for (size_t i = 0; i < count; i++)
        *stpcpy(text + i * step, item) = i + 1 < count ? ',' : '\0';
    return text;
}

/* Nodes that each draw primitives of so many vertices, none of them stored. */
static const char *outcome_of_crowd(size_t nodes, size_t primitives, uint32_t vertices, size_t targets)
{
    const char *primitive = format("{'attributes': {'POSITION': 3}, 'targets': [%s]}", repeat("{}", targets));
    square_write("m.gltf", format("{'accessors': [{'componentType': 5126, 'count': %u, 'type': 'VEC3'}],"
                                  " 'meshes': [{'weights': [%s], 'primitives': [%s]}], 'nodes': [%s]}",
                                  vertices, repeat("1", targets), repeat(primitive, primitives),
                                  repeat("{'mesh': 0}", nodes)));
    return outcome_of("m.gltf", false);
}

static void counts_that_multiply_are_refused(void **state)
{
    (void)state;
    assert_string_equal(outcome_of_crowd(30, 30, 3, 1), "");
    assert_contains(outcome_of_crowd(1001, 1000, 3, 1), "limit of 1000000 draws");
    assert_contains(outcome_of_crowd(3001, 1, 100000, 1), "limit of 300000000 vertices");
    assert_contains(outcome_of_crowd(1, 1, 100000, 6000), "morph targets move vertices more than the limit");
    assert_contains(outcome_of_crowd(1, 1, SCENE_MAX_UNSTORED_ELEMENTS + 1, 1), "without a 'bufferView'");
    square_write("m.gltf", format("{'accessors': [{'componentType': 5126, 'count': %d, 'type': 'MAT4'}],"
                                  " 'skins': [{'joints': [0], 'inverseBindMatrices': 3}],"
                                  " 'nodes': [{'mesh': 0, 'skin': 0}]}",
                                  SCENE_MAX_UNSTORED_ELEMENTS));
    assert_contains(outcome_of("m.gltf", false), "arrays unpack to more than the limit");
}

static void oversized_files_are_refused_unread(void **state)
{
    (void)state;
    write_text("huge.glb", "glTF");
    assert_int_equal(truncate("huge.glb", (off_t)scene_mebibytes(SCENE_MAX_FILE_MIB) + 1), 0);
    assert_contains(outcome_of("huge.glb", false), "1024 MiB");
    write_text("m.gltf", format("[%s]", repeat("0", SCENE_MAX_JSON_VALUES + 1)));
    assert_contains(outcome_of("m.gltf", false), "limit of 8000000 values");
}

/* Each header claims 16384 by 16384. */
static void pictures_are_added_up_before_they_are_decoded(void **state)
{
    (void)state;
    static const char png[] = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x40\0\0\0\x40\0";
    static const char jpeg[] = "\xff\xd8\xff\xe1\0\4\xff\xc0\xff\xc2\0\x11\x08\x40\0\x40\0";
    write_bytes("a.png", png, sizeof png);
    write_bytes("a.jpg", jpeg, sizeof jpeg);
    for (int count = 3; count <= 4; count++) {
        const char *textures = "", *materials = "", *primitives = "";
        for (int i = 0; i < 2 * count; i++) {
            const char *comma = i ? "," : "";
            textures = format("%s%s{'source': %d}", textures, comma, i);
            materials = format("%s%s{'normalTexture': {'index': %d}}", materials, comma, i);
            primitives = format("%s%s{'attributes': {'POSITION': 0}, 'material': %d}", primitives, comma, i);
        }
        square_write(
            "m.gltf",
            format("{'images': [%s], 'textures': [%s], 'materials': [%s], 'meshes': [{'primitives': [%s]}]}",
                   repeat("{'uri': 'a.png'}, {'uri': 'a.jpg'}", count), textures, materials, primitives));
        assert_string_equal(
            outcome_of("m.gltf", false),
            count == 3 ? "" : "m.gltf: its pictures have more than the limit of 2000 million pixels");
    }
}

static void a_deep_tree_needs_no_stack(void **state)
{
    (void)state;
    enum {
        DEPTH = 20000,
        ITEM_SIZE = 32
    };
    char *nodes = arena_alloc(scratch_memory(), DEPTH, ITEM_SIZE), *end = nodes;
    for (int i = 1; i < DEPTH; i++)
        end = stpcpy(end, format("{'children': [%d]},", i));
    square_write("m.gltf", format("{'nodes': [%s {'mesh': 0}]}", nodes));
    assert_string_equal(outcome_of("m.gltf", false), "");
}

static void a_joint_past_the_skin_is_refused(void **state)
{
    (void)state;
    square_write(
        "m.gltf",
        "{'accessors': [{'bufferView': 5, 'componentType': 5121, 'count': 4, 'type': 'VEC4'}],"
        " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'JOINTS_0': 3, 'WEIGHTS_0': 3}}]}],"
        " 'skins': [{'joints': [0]}], 'nodes': [{'mesh': 0, 'skin': 0}]}");
    assert_contains(outcome_of("m.gltf", false), "joint 255 is past the skin's 1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_that_leave_the_folder_need_the_flag),
        cmocka_unit_test(paths_that_stay_inside_need_none),
        cmocka_unit_test(only_regular_local_files_are_read_even_with_the_flag),
        cmocka_unit_test(a_scene_file_sets_the_folder_for_all_that_it_uses),
        cmocka_unit_test(counts_that_multiply_are_refused),
        cmocka_unit_test(oversized_files_are_refused_unread),
        cmocka_unit_test(pictures_are_added_up_before_they_are_decoded),
        cmocka_unit_test(a_deep_tree_needs_no_stack),
        cmocka_unit_test(a_joint_past_the_skin_is_refused),
    };
    return cmocka_run_group_tests(tests, set_up, scratch_leave);
}
