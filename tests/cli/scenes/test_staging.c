/* A model's surroundings, and the glTF material extensions, on a square that faces the camera. */
#include "tests/cli/run.h"
#include "tests/client/square.h"

#define PLAIN                                                                               \
    "'pbrMetallicRoughness': {'baseColorFactor': [0.3, 0.3, 0.3, 1], 'metallicFactor': 0, " \
    "'roughnessFactor': 0.5}"

static void write_square(const char *material)
{
    square_write("m.gltf", format("{'materials': [{%s}], 'meshes': [{'primitives': [{'attributes': "
                                  "{'POSITION': 0, 'TEXCOORD_0': 2}, 'indices': 1, 'material': 0}]}]}",
                                  material));
}

static picture draw(const char *const *options)
{
    return render("m.gltf", "32x32", options);
}

static const uint8_t *middle(picture p)
{
    return p.pixels + 4 * (size_t)(16 * 32 + 16);
}

static void the_background_is_a_colour_or_nothing(void **state)
{
    (void)state;
    write_square(PLAIN);
    picture studio = draw(NULL), p = draw(WORDS("--background=#204060"));
    assert_pixel(&p, 0, 0, 0x204060);
    assert_memory_equal(middle(p), middle(studio), 4);
    p = draw(WORDS("--background=none"));
    assert_int_equal(p.pixels[3], 0);
    assert_int_equal(middle(p)[3], 255);
    assert_true(middle(draw(WORDS("--exposure=1")))[0] > middle(studio)[0] + 25);
}

/* In a white furnace, a white surface is as bright as its surroundings. */
static void an_environment_lights_the_model(void **state)
{
    (void)state;
    write_square("'pbrMetallicRoughness': {'metallicFactor': 0}");
    write_text("red.hdr",
               "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\x80\x01\x01\x7f\x80\x01\x01\x7f");
    picture p = draw(WORDS("--environment=red.hdr"));
    assert_in_range(p.pixels[0], 110, 140);
    assert_in_range(middle(p)[0], p.pixels[0] - 8, p.pixels[0] + 8);
    assert_true(middle(p)[1] < 30);
}

static size_t count_covered(const char *option, const char *another)
{
    picture p = draw(WORDS("--background=none", option, another));
    size_t count = 0;
    for (size_t i = 0; i < picture_pixel_count(&p); i++)
        count += p.pixels[4 * i + 3] > 20;
    return count;
}

static void the_camera_goes_round_and_shadows_fall(void **state)
{
    (void)state;
    write_square(PLAIN);
    assert_true(count_covered("--orbit=0,0", NULL) > 300);
    assert_int_equal(count_covered("--orbit=180,0", NULL), 0);
    assert_true(count_covered("--orbit=0,-60", "--up=z") < count_covered("--orbit=0,60", "--up=z"));
    assert_true(count_covered("--orbit=60,50", "--shadows") > count_covered("--orbit=60,50", NULL) + 10);
    tilewave(0, "render", "m.gltf", "--size=32x32", "--device", require_driver(), "--background=none",
             "--turntable", "--frames=0:1", "-o", "%d.png");
    assert_int_equal(middle(read_picture("0.png"))[3], 255);
    assert_int_equal(middle(read_picture("1.png"))[3], 0);
}

static void a_scene_file_has_the_same_settings(void **state)
{
    (void)state;
    write_square(PLAIN);
    write_text("m.scene.json", "{\"version\": 1, \"model\": \"m.gltf\", \"orbit\": [40, 30], \"shadows\": "
                               "true, \"background\": \"white\", \"exposure\": -1}");
    picture p = render("m.scene.json", "32x32", NULL),
            same = draw(WORDS("--orbit=40,30", "--shadows", "--background=white", "--exposure=-1"));
    assert_true(share_differing(&p, &same, 0) == 0);
    write_fill("s.frag", "vec4(1)");
    assert_contains(tilewave(2, "render", "s.frag", "--shadows", "-o", "none.png").err, "--shadows");
}

/* Each changes the picture, and with a strength of zero leaves it. */
static void each_material_extension_shows(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"clearcoat", "'clearcoatFactor': 1, 'clearcoatRoughnessFactor': 0.3"},
        {"sheen", "'sheenColorFactor': [1, 0, 0], 'sheenRoughnessFactor': 0.8"},
        {"specular", "'specularColorFactor': [9, 0, 0]"},
        {"ior", "'ior': 4"},
        {"iridescence", "'iridescenceFactor': 1, 'iridescenceIor': 2.5"},
        {"anisotropy", "'anisotropyStrength': 1"},
        {"transmission", "'transmissionFactor': 1"},
    };
    write_square(PLAIN);
    picture plain = draw(NULL);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (int is_off = 0; is_off < 2; is_off++) {
            write_square(format(PLAIN ", 'extensions': {'KHR_materials_%s': {%s}}", cases[i][0],
                                is_off ? "" : cases[i][1]));
            picture p = draw(NULL);
            if ((share_differing(&p, &plain, 2) == 0) != is_off)
                fail_msg("%s, %s", cases[i][0], is_off ? "off" : "on");
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_background_is_a_colour_or_nothing),
        cmocka_unit_test(an_environment_lights_the_model),
        cmocka_unit_test(the_camera_goes_round_and_shadows_fall),
        cmocka_unit_test(a_scene_file_has_the_same_settings),
        cmocka_unit_test(each_material_extension_shows),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
