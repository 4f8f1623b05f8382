/* Each option is honoured or refused: none is dropped in silence. */
#include <stdio.h>

#include "tests/cli/run.h"
#include "tests/client/square.h"

#define SMALL "--size", "8x8"
#define REFUSED(cause, ...) assert_contains(tilewave(2, __VA_ARGS__).err, cause)

static void write_inputs(void)
{
    write_fill("mixed/a.frag", "texture(iChannel0, p / 8.)");
    square_write("mixed/b.gltf", "{}");
    assert_int_equal(rename("square.bin", "mixed/square.bin"), 0);
    write_text("a.comp", "#version 450\nlayout(binding = 0) buffer B { uint n; };\nvoid main() { n += 1; }");
    write_bytes("in.bin", "\0\0\0", 4);
}

static void a_second_value_for_one_option_is_refused(void **state)
{
    (void)state;
    write_inputs();
    static const char *const repeats[][3] = {
        {"--size", "8x8", "9x9"},          {"--time", "1", "2"},
        {"--profile", "mali", "portable"}, {"--device", "tilewave", "gpu"},
        {"--set", "k=1", "k=2"},           {"--channel", "0=builtin:noise", "00=builtin:bricks"}};
    for (size_t i = 0; i < COUNT_OF(repeats); i++)
        REFUSED("given already", "render", "mixed/a.frag", "-o", "x.png", repeats[i][0], repeats[i][1],
                repeats[i][0], repeats[i][2]);
    REFUSED("given already", "render", "mixed/a.frag", "-o", "x.png", "--output=y.png");
    REFUSED("given already", "test", "mixed", "--shard", "1/2", "--shard", "2/2");
    REFUSED("given already", "compile", "a.comp", "--emit", "ir", "--emit", "asm");
    assert_false(exists("x.png"));

    write_text("two.frag", "uniform float k, kk; void main() { gl_FragColor = vec4(k, kk, 0, 1); }");
    picture p = render("two.frag", "8x8", WORDS(SMALL, "--set", "k=1", "--set", "kk=0.2"));
    assert_pixel(&p, 0, 0, 0xff3300);
}

static void every_against_is_compared(void **state)
{
    (void)state;
    write_inputs();
    write_fill("pow.frag", "vec4(pow(-0.5 - p.y * 0.001, 2.5) > 0.0)");
    tilewave(0, "capture", "pow.frag", SMALL, "-o", "saved");
    outcome result = tilewave(1, "compare", "pow.frag", SMALL, "--against", "profile:mali", "--against",
                              "profile:portable", "--against", "saved");
    assert_contains(result.out, "failed  pow.frag against profile:mali: 64 pixels");
    assert_contains(result.out, "passed  pow.frag against profile:portable");
    assert_contains(result.out, "2 passed, 1 failed");
    result = tilewave(1, "compare", "pow.frag", SMALL, "--against=saved", "--against=profile:mali", "--json");
    assert_contains(result.out, "\"name\": \"pow.frag\"");
    assert_contains(result.out, "\"against\": \"profile:mali\"");

    assert_string_equal(
        tilewave(0, "run", "a.comp", "--buffer", "0=in.bin", "--against", "interp", "--against", "cpu").out,
        "cpu and interp agree in all 1 words\ncpu and cpu agree in all 1 words\n");
}

static void an_option_that_the_scene_has_no_place_for_is_refused(void **state)
{
    (void)state;
    write_inputs();
    write_text("own.scene.json", "{\"version\": 1, \"fragment\": \"mixed/a.frag\","
                                 " \"textures\": {\"iChannel0\": \"builtin:bricks\"}}");
    static const char *const scenes[] = {"mixed/b.gltf", "own.scene.json"};
    static const char *const commands[][2] = {
        {"render", "-ox.png"},    {"check"}, {"test", "--update"},
        {"capture", "-onowhere"}, {"bench"}, {"compare", "--against=tilewave"}};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        for (size_t k = 0; k < COUNT_OF(commands); k++)
            REFUSED(format("%s: --channel 0=builtin:noise", scenes[i]), commands[k][0], scenes[i], SMALL,
                    "--channel", "0=builtin:noise", commands[k][1]);
    }
    REFUSED("only a model has cameras", "render", "own.scene.json", "--camera", "none", "-o", "x.png");
    assert_contains(
        tilewave(0, "render", "mixed/a.frag", SMALL, "--channel", "1=builtin:noise", "-o", "x.png").err,
        "iChannel1 a picture, but the shader does not read it");
}

static void in_a_suite_one_scene_that_takes_an_option_is_enough(void **state)
{
    (void)state;
    write_inputs();
    assert_contains(
        tilewave(0, "test", "mixed", SMALL, "--channel", "0=builtin:noise", "--animation", "none", "--update")
            .out,
        "2 updated");
    assert_contains(tilewave(1, "test", "mixed").out, "1 passed, 1 failed");
}

static void an_option_that_the_mode_has_no_use_for_is_refused(void **state)
{
    (void)state;
    write_inputs();
    static const char *const others[] = {"--update",      "--prune",    "--json",
                                         "--junit=x.xml", "--report=x", "--size=8x8"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        REFUSED("has no effect with --list", "test", "mixed", "--list", others[i]);
    REFUSED("--exact-math needs a GPU", "compile", "a.comp", "--exact-math");
    REFUSED("--exact-math needs a GPU", "run", "a.comp", "--buffer", "0=in.bin", "--exact-math");
    REFUSED("--threads needs cpu", "run", "a.comp", "--buffer", "0=in.bin", "--target=interp", "--threads=2");
    REFUSED("PTX runs only", "run", "a.ptx", "--threads=2");
    REFUSED("--profile mali would have no effect", "render", "mixed/a.frag", "--device", "profile:portable",
            "--profile", "mali", "-o", "x.png");
}

static void an_option_that_the_device_has_no_use_for_is_refused(void **state)
{
    (void)state;
    write_inputs();
    const char *other = require_swiftshader();
    REFUSED("--profile mali would have no effect", "test", "mixed", "--device", other, "--profile", "mali");
    REFUSED("--threads would have no effect", "bench", "mixed/a.frag", SMALL, "--device", other,
            "--threads=2");
    write_fill("flat.frag", "vec4(1)");
    tilewave(0, "compare", "flat.frag", SMALL, "--against", other, "--profile", "mali", "--threads=2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_second_value_for_one_option_is_refused),
        cmocka_unit_test(every_against_is_compared),
        cmocka_unit_test(an_option_that_the_scene_has_no_place_for_is_refused),
        cmocka_unit_test(in_a_suite_one_scene_that_takes_an_option_is_enough),
        cmocka_unit_test(an_option_that_the_mode_has_no_use_for_is_refused),
        cmocka_unit_test(an_option_that_the_device_has_no_use_for_is_refused),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
