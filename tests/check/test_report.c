/* How findings are reported, by `tilewave check` and by TILEWAVE_CHECK. */
#include "tests/cli/run.h"

/* At 200x150, a disc that lies in four tiles. Its top row, from the top of the picture, is 56. */
#define DISC_FINDING "disc.frag:2: sqrt of a negative number [domain]: 1264 pixels, first at "

static void write_disc(void)
{
    write_text("disc.frag", "void mainImage(out vec4 color, vec2 at) {\n"
                            "    color = vec4(sqrt(distance(at, vec2(128, 74)) - 20.0));\n"
                            "}\n");
}

static void test_count_and_first_pixel(void **state)
{
    (void)state;
    write_disc();
    static const char *const variables[] = {"TILEWAVE_THREADS=1", "TILEWAVE_THREADS=5",
                                            "TILEWAVE_DEBUG=width=4,validate"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        outcome result =
            run_expecting(1, WORDS(variables[i], TILEWAVE, "check", "disc.frag", "--size", "200x150"));
        assert_string_equal(result.out, DISC_FINDING
                            "(124, 56); with a value such as -0.188386917; 1264 of the pixels show it\n");
        assert_string_equal(result.err, "");
    }
}

static outcome render_disc(int status, const char *variable)
{
    return run_expecting(status, WORDS(variable, TILEWAVE, "render", "disc.frag", "--size", "200x150",
                                       "--frames", "0:1", "-o", "disc%d.png"));
}

/* The driver counts rows as the framebuffer does, and this scene's is upside down. */
static void test_the_variable(void **state)
{
    (void)state;
    write_disc();
    const char *log = render_disc(0, "TILEWAVE_CHECK=1").err;
    assert_contains(log, "tilewave: " DISC_FINDING "(124, 54)\n");
    assert_contains(log, "tilewave: in all: disc.frag:2: sqrt of a negative number [domain]: 2528 pixels");
    assert_string_equal(render_disc(0, "TILEWAVE_CHECK=0").err, "");

    write_text("report.txt", "earlier\n");
    assert_string_equal(render_disc(0, "TILEWAVE_CHECK=report.txt").err, "");
    assert_contains(read_text("report.txt"), "earlier\n" DISC_FINDING);
    render_disc(0, "TILEWAVE_CHECK=report.json");
    assert_contains(read_text("report.json"),
                    "\"line\":2,\"stage\":\"fragment\",\"count\":2528,\"pixel\":[124,54]");
    assert_contains(render_disc(2, "TILEWAVE_CHECK=missing/report.txt").err,
                    "TILEWAVE_CHECK: missing/report.txt");
}

/* The hash shows any change in what is fused. */
static void test_the_picture_stays(void **state)
{
    (void)state;
    write_text("noise.frag", "void mainImage(out vec4 color, vec2 at) {\n"
                             "    float product = at.x * 12.9898, unused = sqrt(product - 9.0), unset;\n"
                             "    color = vec4(fract(sin(product + at.y) * 43758.5453), unset / 8.0, 0, 1);\n"
                             "    if (color.r > 0.9) discard;\n"
                             "}\n");
    const char *const *options = WORDS("--profile", "nvidia");
    picture plain = render_with(NULL, "tilewave", "noise.frag", "64x64", options);
    picture checked = render_with("TILEWAVE_CHECK=noise.txt", "tilewave", "noise.frag", "64x64", options);
    assert_true(is_lively(&plain));
    assert_memory_equal(plain.pixels, checked.pixels, picture_byte_count(&plain));
    assert_contains(read_text("noise.txt"), "noise.frag:3: a hash");
}

static void test_bad_input(void **state)
{
    (void)state;
    write_text("broken.frag", "void mainImage(out vec4 color, vec2 at) {\n    color = missing;\n}\n");
    assert_contains(tilewave(2, "check", "broken.frag").err, "broken.frag:2:");
    write_disc();
    assert_contains(tilewave(2, "check", "disc.frag", "--size", "8x8", "--device", require_lavapipe()).err,
                    "only Tilewave can check");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_count_and_first_pixel),
        cmocka_unit_test(test_the_variable),
        cmocka_unit_test(test_the_picture_stays),
        cmocka_unit_test(test_bad_input),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
