/* `tilewave compare` explains a difference, for each example in demo/pitfalls. */
#include "tests/cli/run.h"

#define PITFALLS TEST_SOURCE_DIR "/demo/pitfalls/"

static const struct pitfall {
    const char *scene, *profile, *trait, *finding;
} pitfalls[] = {
    {"negative_pow.frag", "portable,pow_of_negative=nan,derivatives=coarse", "pow of a negative base as NaN",
     "negative_pow.frag:6: pow of a negative base"},
    {"large_tanh.frag", "portable,large_tanh=nan", "tanh that overflows to NaN",
     "large_tanh.frag:7: tanh of"},
    {"derivative_after_discard.frag", "portable,after_discard=ends", "lanes that end at discard",
     "derivative_after_discard.frag:8: a derivative after"},
    {"uninitialised.frag", "portable,uninitialised=garbage", "uninitialised variables as garbage",
     "uninitialised.frag:7: read of an uninitialised variable"},
    {"partial_varying.scene.json", "portable,uninitialised=garbage", "uninitialised variables as garbage",
     "partial_varying.frag:7: read of a varying"},
    {"sine_hash.frag", "portable,angle_reduction=turns", "sin and cos range reduction by one multiplication",
     "sine_hash.frag:6: a hash built on sin"},
    {"mediump.frag", "mali", "mediump as fp16", NULL},
    {"subgroup_size.frag", "portable,subgroup_size=64", "subgroups of 64 lanes", NULL},
};

static unsigned count_of(const char *text, const char *part)
{
    unsigned count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static void test_each_pitfall(void **state)
{
    (void)state;
    for (const struct pitfall *p = pitfalls; p < pitfalls + COUNT_OF(pitfalls); p++) {
        const char *text = tilewave(1, "compare", format(PITFALLS "%s", p->scene), "--size", "64x48",
                                    "--against", format("profile:%s", p->profile))
                               .out;
        assert_contains(text, format("of them change with %s", p->trait));
        assert_int_equal(count_of(text, "of them change with"), 1);
        assert_int_equal(count_of(text, "of them: "), p->finding != NULL);
        if (p->finding)
            assert_contains(text, p->finding);
    }
}

/* The top half differs. The bottom half has a finding too, which every profile treats alike. */
static void test_only_findings_on_the_difference(void **state)
{
    (void)state;
    write_text("halves.frag", "void mainImage(out vec4 color, vec2 at) {\n"
                              "    if (at.y > 16.0) color = vec4(pow(-at.y / 32.0, 0.7));\n"
                              "    else color = vec4(smoothstep(16.0, 0.0, at.y));\n"
                              "}\n");
    const char *json = tilewave(1, "compare", "halves.frag", "--size", "32x32", "--against",
                                "profile:portable,pow_of_negative=nan", "--json", "--report", "report")
                           .out;
    assert_contains(json, "\"trait\": \"pow_of_negative\"");
    assert_contains(json, "\"message\": \"pow of a negative base\"");
    assert_int_equal(count_of(json, "\"really_different_pixels\": 512"), 3);
    assert_int_equal(count_of(json, "smoothstep"), 0);
    assert_contains(read_text("report/index.html"), "on 512 of them: halves.frag:2: pow of a negative base");
}

/* Either trait alone leaves the colour as it is. */
static void test_traits_that_matter_together(void **state)
{
    (void)state;
    write_text("both.frag", "void mainImage(out vec4 color, vec2 at) {\n"
                            "    float unset;\n"
                            "    color = vec4(isnan(pow(1.0 - unset, at.x / 64.0)));\n"
                            "}\n");
    const char *text = tilewave(1, "compare", "both.frag", "--size", "16x16", "--against",
                                "profile:portable,pow_of_negative=nan,uninitialised=garbage")
                           .out;
    assert_contains(text, "(pow_of_negative=nan)");
    assert_contains(text, "(uninitialised=garbage)");
}

static void test_against_another_driver(void **state)
{
    (void)state;
    const char *scene = PITFALLS "negative_pow.frag";
    const char *text = tilewave(1, "compare", scene, "--size", "64x48", "--against", require_lavapipe()).out;
    assert_contains(text, "negative_pow.frag:6: pow of a negative base");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_each_pitfall),
        cmocka_unit_test(test_only_findings_on_the_difference),
        cmocka_unit_test(test_traits_that_matter_together),
        cmocka_unit_test(test_against_another_driver),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
