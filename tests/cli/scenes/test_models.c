/* glTF materials, lights and motion, seen square on through an orthographic camera. */
#include "tests/cli/run.h"
#include "tests/client/square.h"

#define UNLIT "'extensions': {'KHR_materials_unlit': {}}"
#define COLOR(rgba) UNLIT ", 'pbrMetallicRoughness': {'baseColorFactor': [" rgba "]}"

/* Mesh N has material N, for 0 to 2. */
static picture render_square(const char *materials, const char *nodes, const char *more,
                             const char *const *options)
{
    const char *meshes = "";
    for (int i = 0; i < 3; i++)
        meshes = format("%s%s{'primitives': [{'attributes': {'POSITION': 0, 'TEXCOORD_0': 2}, 'indices': 1, "
                        "'material': %d}]}",
                        meshes, i ? "," : "", i);
    square_write(
        "m.gltf",
        format("{'materials': [%s], 'meshes': [%s], 'nodes': [{'camera': 0, 'translation': [0, 0, 5]}, %s],"
               " 'cameras': [{'orthographic': {'xmag': 1, 'ymag': 1, 'znear': 0.1, 'zfar': 20}}]%s}",
               materials, meshes, nodes, more));
    return render("m.gltf", "8x8", options);
}

/* A 2x2 picture, sampled without filtering, as texture 0. */
static const char *with_texture(const uint8_t *pixels)
{
    tw_error error;
    assert_true(
        picture_write("t.png", &(picture){.width = 2, .height = 2, .pixels = (uint8_t *)pixels}, &error));
    return ", 'images': [{'uri': 't.png'}], 'samplers': [{'magFilter': 9728}], 'textures': [{'source': 0, "
           "'sampler': 0}]";
}

static const uint8_t quarters[] = {200, 0, 0, 255, 0, 100, 0, 255, 0, 0, 50, 255, 255, 255, 255, 100};

static void textures_are_upright_and_keep_their_srgb_values(void **state)
{
    (void)state;
    picture p = render_square("{" UNLIT ", 'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}}",
                              "{'mesh': 0}", with_texture(quarters), NULL);
    assert_pixel(&p, 1, 1, 0xc80000);
    assert_pixel(&p, 6, 1, 0x006400);
    assert_pixel(&p, 1, 6, 0x000032);
    assert_pixel(&p, 6, 6, 0xffffff);
}

static void a_mask_cuts_holes_and_a_transform_moves_them(void **state)
{
    (void)state;
    picture p = render_square(
        "{" UNLIT ", 'alphaMode': 'MASK', 'pbrMetallicRoughness': {'baseColorTexture': {'index': 0,"
        " 'extensions': {'KHR_texture_transform': {'offset': [0.5, 0]}}}}}, {" COLOR("1, 0, 1, 1") "}",
        "{'mesh': 0}, {'mesh': 1, 'translation': [0, 0, -1]}", with_texture(quarters), NULL);
    assert_pixel(&p, 6, 1, 0xc80000);
    assert_pixel(&p, 1, 6, 0xff00ff);
}

static void blending_goes_from_back_to_front_in_linear_light(void **state)
{
    (void)state;
    picture p = render_square(
        "{'alphaMode': 'BLEND', " COLOR("1, 0, 0, 0.5") "}, {'alphaMode': 'BLEND', " COLOR(
            "0, 1, 0, 0.5") "}, {" COLOR("0, 0, 1, 0") "}",
        "{'mesh': 0, 'translation': [0, 0, 1]}, {'mesh': 1}, {'mesh': 2, 'translation': [0, 0, -1]}", "",
        NULL);
    assert_pixel(&p, 4, 4, 0xbc8989);
}

static void back_faces_are_culled_unless_double_sided(void **state)
{
    (void)state;
    static const struct {
        const char *double_sided, *transform;
        bool visible;
    } cases[] = {{"false", "'rotation': [0, 1, 0, 0]", false},
                 {"true", "'rotation': [0, 1, 0, 0]", true},
                 {"false", "'scale': [-1, 1, 1]", true},
                 {"false", "'scale': [1, 1, -1]", false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        picture p =
            render_square(format("{'doubleSided': %s, " COLOR("0, 1, 0, 1") "}", cases[i].double_sided),
                          format("{'mesh': 0, %s}", cases[i].transform), "", NULL);
        assert_int_equal(pixel_is(&p, 4, 4, 0x00ff00), cases[i].visible);
    }
}

/* The main lamp is above and to the left. The square has neither normals nor tangents. */
static void a_normal_map_leans_the_right_way(void **state)
{
    (void)state;
    static const uint8_t left_right_up_down[] = {38,  128, 218, 255, 218, 128, 218, 255,
                                                 128, 218, 218, 255, 128, 38,  218, 255};
    picture p =
        render_square("{'normalTexture': {'index': 0}, 'pbrMetallicRoughness': {'metallicFactor': 0}}",
                      "{'mesh': 0}", with_texture(left_right_up_down), NULL);
    uint8_t(*rows)[8][4] = (uint8_t(*)[8][4])p.pixels;
    assert_true(rows[1][1][0] > rows[1][6][0] + 20);
    assert_true(rows[6][1][0] > rows[6][6][0] + 20);
}

static void four_samples_soften_an_edge(void **state)
{
    (void)state;
    const char *device = require_driver();
    picture p = render_square("{" COLOR("1, 1, 1, 1") "}, {" COLOR("0, 0, 0, 1") "}",
                              "{'mesh': 0, 'translation': [1.13, 0, 1]}, {'mesh': 1}", "", NULL);
    assert_pixel(&p, 4, 4, 0x000000);
    outcome result = run(
        WORDS(TILEWAVE, "render", "m.gltf", "--size=8x8", "--samples=4", "--device", device, "-o", "4.png"));
    if (result.status == 2) {
        assert_contains(result.err, "cannot draw with 4 samples");
        skip();
    }
    p = render("m.gltf", "8x8", WORDS("--samples", "4"));
    /* Vulkan lets a driver average sRGB samples before or after decoding them. */
    assert_true(pixel_is(&p, 4, 4, 0xbcbcbc) || pixel_is(&p, 4, 4, 0x808080));
}

/* How much more of a channel a pixel of a 16x16 picture has than the one in the bottom left corner. */
static int gain(const picture *p, size_t x, size_t y, size_t channel)
{
    uint8_t(*rows)[16][4] = (uint8_t(*)[16][4])p->pixels;
    return rows[y][x][channel] - rows[15][0][channel];
}

/* A white wall has a red point light at the top left, a green spot at the bottom right, and a blue sun. */
static void lights_shine_within_their_range_and_cone(void **state)
{
    (void)state;
    picture p = render(TEST_MODELS "lamps.gltf", "16x16", NULL);
    assert_true(gain(&p, 3, 3, 0) > 60 && gain(&p, 12, 12, 1) > 60);
    assert_in_range(gain(&p, 8, 3, 0) + 2, 0, 4);
    assert_in_range(gain(&p, 9, 12, 1) + 2, 0, 4);
    const uint8_t *dark = p.pixels + (size_t)4 * 16 * 15;
    assert_true(dark[2] > dark[0] + 40);

    /* By then the red light has crossed over, and the wall has become its own mirror image. */
    p = render(TEST_MODELS "lamps.gltf", "16x16", WORDS("--time", "1"));
    assert_true(gain(&p, 12, 3, 0) > 60 && gain(&p, 3, 3, 0) < 3);
}

static void a_frame_of_a_film_is_the_still_of_its_time(void **state)
{
    (void)state;
    const char *arm = TEST_MODELS "arm.gltf";
    tilewave(0, "render", arm, "--size=16x16", "--device", require_driver(), "--camera=none", "--frames=0:2",
             "--fps=2", "-o", "%d.png");
    picture first = read_picture("0.png"), last = read_picture("2.png");
    picture still = render(arm, "16x16", WORDS("--camera=none", "--time=1"));
    assert_memory_equal(last.pixels, still.pixels, picture_byte_count(&still));
    assert_true(share_differing(&first, &last, 50) > 0.05);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(textures_are_upright_and_keep_their_srgb_values),
        cmocka_unit_test(a_mask_cuts_holes_and_a_transform_moves_them),
        cmocka_unit_test(blending_goes_from_back_to_front_in_linear_light),
        cmocka_unit_test(back_faces_are_culled_unless_double_sided),
        cmocka_unit_test(a_normal_map_leans_the_right_way),
        cmocka_unit_test(four_samples_soften_an_edge),
        cmocka_unit_test(lights_shine_within_their_range_and_cone),
        cmocka_unit_test(a_frame_of_a_film_is_the_still_of_its_time),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
