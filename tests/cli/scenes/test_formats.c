/* OBJ, PLY, STL and FBX models, where assimp is installed. */
#include "tests/cli/run.h"

#define SQUARE_OBJ                                                             \
    "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n" \
    "usemtl paint\nf 1/1 2/2 3/3 4/4\n"
#define PLY_HEADER(vertices, faces)                                                            \
    "ply\nformat ascii 1.0\nelement vertex " vertices "\nproperty float x\nproperty float y\n" \
    "property float z\nproperty uchar red\nproperty uchar green\nproperty uchar blue\n" faces "end_header\n"
#define PLY_FACE "element face 1\nproperty list uchar int vertex_indices\n"
#define PLY_CORNERS "-1 -1 0 0 255 0\n1 -1 0 0 255 0\n1 1 0 0 255 0\n-1 1 0 0 255 0\n"

enum {
    RED,
    GREEN,
    BLUE
};

static outcome try_render(const char *model, const char *option)
{
    outcome result = run(WORDS(TILEWAVE, "render", model, "--size=16x16", "--device", require_driver(), "-o",
                               "out.png", option));
    if (strstr(result.err, "needs the assimp library")) {
        assert_int_equal(result.status, 2);
        skip();
    }
    return result;
}

/* Expects a picture, and returns the warnings. */
static const char *draw(const char *model, const char *option)
{
    outcome result = try_render(model, option);
    if (result.status)
        fail_msg("%s", result.err);
    return result.err;
}

static void expect_refusal(const char *model, const char *message)
{
    outcome result = try_render(model, NULL);
    assert_int_equal(result.status, 2);
    assert_memory_equal(result.err, model, strlen(model));
    assert_contains(result.err, message);
    assert_string_equal(strchr(result.err, '\n'), "\n");
}

/* In the middle column of the last picture. */
static const uint8_t *pixel_in_row(size_t row)
{
    return read_picture("out.png").pixels + 4 * (16 * row + 8);
}

static void assert_tinted(size_t row, int channel)
{
    const uint8_t *pixel = pixel_in_row(row);
    assert_true(pixel[channel] > 60 + MAX(pixel[(channel + 1) % 3], pixel[(channel + 2) % 3]));
}

static void write_red_over_blue(const char *path)
{
    tw_error error;
    uint8_t pixels[] = {255, 0, 0, 255, 0, 0, 255, 255};
    write_text(path, "");
    assert_true(picture_write(path, &(picture){.width = 1, .height = 2, .pixels = pixels}, &error));
}

static void an_obj_has_its_materials_and_upright_textures(void **state)
{
    (void)state;
    write_text("a b/m.OBJ", "mtllib m.mtl\n" SQUARE_OBJ);
    write_text("a b/m.mtl", "newmtl paint\nKd 0 1 0\n");
    assert_string_equal(draw("a b/m.OBJ", NULL), "");
    assert_tinted(8, GREEN);
    write_red_over_blue("a b/100%41.png");
    static const char *const names[] = {"100%41.png", "C:\\art\\100%41.png"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        write_text("a b/m.mtl", format("newmtl paint\nKd 1 1 1\nmap_Kd %s\n", names[i]));
        assert_string_equal(draw("a b/m.OBJ", NULL), "");
        assert_tinted(4, RED);
        assert_tinted(11, BLUE);
    }
}

static void missing_parts_of_an_obj_get_a_warning(void **state)
{
    (void)state;
    write_text("bare.obj", "mtllib gone.mtl\n" SQUARE_OBJ);
    assert_contains(draw("bare.obj", NULL), "drawn without gone.mtl");
    write_text("gone.mtl", "newmtl paint\nKd 1 0 0\nmap_Kd gone.png\n");
    assert_contains(draw("bare.obj", NULL), "drawn without gone.png");
    assert_tinted(8, RED);
}

static void an_obj_stays_in_its_folder(void **state)
{
    (void)state;
    write_text("in/m.obj", "mtllib ../out.mtl\n" SQUARE_OBJ);
    write_text("out.mtl", "newmtl paint\nKd 0 1 0\n");
    expect_refusal("in/m.obj", "pass --allow-outside");
    draw("in/m.obj", "--allow-outside");
    assert_tinted(8, GREEN);
    write_text("in/m.obj", "mtllib own.mtl\n" SQUARE_OBJ);
    write_text("in/own.mtl", "newmtl paint\nKd 1 1 1\nmap_Kd ../far.png\n");
    write_red_over_blue("far.png");
    expect_refusal("in/m.obj", "pass --allow-outside");
}

static void ply_stl_and_fbx_are_drawn(void **state)
{
    (void)state;
    write_text("m.ply", PLY_HEADER("4", PLY_FACE) PLY_CORNERS "4 0 1 2 3\n");
    draw("m.ply", NULL);
    assert_tinted(8, GREEN);
    write_text("cloud.ply", PLY_HEADER("5", "") PLY_CORNERS "0.05 -0.05 0 0 255 0\n");
    draw("cloud.ply", NULL);
    assert_tinted(8, GREEN);
    write_text("m.stl",
               "solid s\nfacet normal 0 0 0\nouter loop\nvertex -1 -1 0\nvertex 1 -1 0\nvertex 0 1 0\n"
               "endloop\nendfacet\nendsolid s\n");
    draw("m.stl", NULL);
    assert_true(pixel_in_row(8)[RED] > 150);
    write_text("m.fbx",
               "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\nObjects: {\n"
               "Geometry: 1, \"Geometry::\", \"Mesh\" {\nVertices: *9 {\na: -1,-1,0,1,-1,0,0,1,0\n}\n"
               "PolygonVertexIndex: *3 {\na: 0,1,-3\n}\n}\n"
               "Model: 2, \"Model::m\", \"Mesh\" {\nVersion: 232\n}\n}\n"
               "Connections: {\nC: \"OO\",2,0\nC: \"OO\",1,2\n}\n");
    draw("m.fbx", NULL);
    assert_true(pixel_in_row(8)[RED] > 150);
}

static void damaged_models_get_one_message(void **state)
{
    (void)state;
    write_text("bad.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 99999\n");
    expect_refusal("bad.obj", "assimp");
    write_text("bad.ply", PLY_HEADER("4", PLY_FACE) PLY_CORNERS "4 0 1 2 2000000000\n");
    expect_refusal("bad.ply", "assimp");
    write_text("bad.ply", PLY_HEADER("2000000000", PLY_FACE) PLY_CORNERS);
    expect_refusal("bad.ply", "assimp");
    write_text("bad.stl", "");
    expect_refusal("bad.stl", "the file is empty");
}

/* Files that are no libraries hide the installed one. */
static void without_assimp_the_message_says_what_to_install(void **state)
{
    (void)state;
    write_text("hidden/libassimp.so", "");
    write_text("hidden/libassimp.so.5", "");
    write_text("hidden/libassimp.so.6", "");
    write_text("m.obj", SQUARE_OBJ);
    outcome result =
        run_expecting(2, WORDS("LD_LIBRARY_PATH=hidden", TILEWAVE, "render", "m.obj", "-o", "none.png"));
    assert_contains(result.err, "m.obj: this format needs the assimp library");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_obj_has_its_materials_and_upright_textures),
        cmocka_unit_test(missing_parts_of_an_obj_get_a_warning),
        cmocka_unit_test(an_obj_stays_in_its_folder),
        cmocka_unit_test(ply_stl_and_fbx_are_drawn),
        cmocka_unit_test(damaged_models_get_one_message),
        cmocka_unit_test(without_assimp_the_message_says_what_to_install),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
