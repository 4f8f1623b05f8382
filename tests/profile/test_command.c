/* Profiles as a user meets them: choosing, listing and measuring. */
#include <jansson.h>

#include "tests/cli/run.h"
#include "tests/profile/profiles.h"

static const char program[] = TILEWAVE;

static const char *succeed(const char *const *words)
{
    outcome o = run(words);
    assert_string_equal(o.err, "");
    assert_int_equal(o.status, 0);
    return o.out;
}

static void profiles_are_listed_with_their_evidence(void **state)
{
    (void)state;
    const char *table = succeed(WORDS(program, "profiles"));
    json_t *list = json_loads(succeed(WORDS(program, "profiles", "--json")), 0, NULL);
    foreach_builtin (name) {
        assert_contains(table, name);
        assert_string_equal(json_string_value(json_object_get(json_array_get(list, name_index), "name")),
                            name);
    }
    json_decref(list);
    assert_contains(succeed(WORDS(program, "profiles", "mali")),
                    "mediump            fp16       source    As on");
    assert_string_equal(succeed(WORDS(program, "profiles", "mali", "--json")),
                        read_text(TEST_SOURCE_DIR "/profiles/mali.json"));
}

static void expect_made_under(picture p, const char *profile, uint32_t rgb)
{
    assert_string_equal(picture_find_text(&p, "Tilewave device"), "Tilewave");
    assert_string_equal(picture_find_text(&p, "Tilewave profile"), profile);
    assert_string_equal(picture_find_text(&p, "Tilewave arithmetic"), format("%d", IR_ARITHMETIC_VERSION));
    assert_pixel(&p, 0, 0, rgb);
}

static void each_way_to_choose_one_reaches_the_shader_and_the_png(void **state)
{
    (void)state;
    require_tilewave();
    static const char scene[] = "half.frag";
    write_text(scene,
               "#ifdef GL_ES\nprecision mediump float;\n#endif\n"
               "void mainImage(out vec4 c, vec2 p) { float x = p.x + 4096.; c = vec4(fract(x) * 2.); }");
    write_text("phone.json", "{\"version\": 1, \"base\": \"mali\", \"traits\": {\"subgroup_size\": 4}}");
    expect_made_under(render_with(NULL, "tilewave", scene, "2x2", NULL), "portable", 0xffffff);
    expect_made_under(render_with("TILEWAVE_PROFILE=adreno", "tilewave", scene, "2x2", NULL), "adreno", 0);
    expect_made_under(
        render_with("TILEWAVE_PROFILE=voodoo", "tilewave", scene, "2x2", WORDS("--profile", "phone.json")),
        "mali,subgroup_size=4", 0);
    expect_made_under(render_with("TILEWAVE_PROFILE=mali", "profile:apple", scene, "2x2", NULL), "apple",
                      0xffffff);

    assert_contains(succeed(WORDS(program, "compile", scene, "--profile", "mali")), "f16");
    assert_contains(succeed(WORDS("TILEWAVE_PROFILE=mali", program, "compile", scene)), "f16");
    assert_null(strstr(succeed(WORDS(program, "compile", scene)), "f16"));
    /* A program may leave the folder that the file was named from. */
    outcome listed =
        tilewave(0, "exec", "--profile", "phone.json", "--", "env", "-C", "/", program, "devices");
    assert_contains(listed.out, "Tilewave (mali,subgroup_size=4)");
}

static void a_bad_file_stops_each_command_at_its_line(void **state)
{
    (void)state;
    write_text("good.frag", "void mainImage(out vec4 c, vec2 p) { c = vec4(1); }");
    write_text("bad.json", "{\"version\": 1,\n\"traits\": {\"mediump\": \"fp8\"}}");
    const char *const *commands[] = {
        WORDS(program, "profiles", "bad.json"),
        WORDS(program, "compile", "good.frag", "--profile", "bad.json"),
        WORDS(program, "render", "good.frag", "-o", "x.png", "--profile", "bad.json"),
        WORDS(program, "render", "good.frag", "-o", "x.png", "--device", "profile:bad.json"),
        WORDS("TILEWAVE_PROFILE=bad.json", program, "exec", "--", "true"),
    };
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        outcome o = run(commands[i]);
        assert_int_equal(o.status, 2);
        assert_contains(o.err, "bad.json:2: mediump: unknown value 'fp8'");
    }
}

static ir_profile measure(const char *device)
{
    succeed(WORDS(program, "profiles", "--measure", device, "-o", "measured.json"));
    ir_profile profile = profile_of("measured.json");
    for (ir_profile_trait trait = 0; trait < IR_PROFILE_TRAIT_COUNT; trait++) {
        if (profile.evidence[trait] != IR_MEASURED)
            fail_msg("%s: %s was not measured: %s", device, ir_profile_traits[trait].key,
                     profile.notes[trait]);
    }
    return profile;
}

static void expect_recovered(const char *spelling)
{
    ir_profile found = measure(format("profile:%s", spelling)), expected = profile_of(spelling);
    expect_same_traits(&found, &expected);
}

static void measuring_recovers_each_builtin_and_the_values_that_none_has(void **state)
{
    (void)state;
    require_tilewave();
    foreach_builtin (name)
        expect_recovered(name);
    expect_recovered("portable,subgroup_size=4,pow_zero_zero=zero,large_tanh=nan,quotient_by_zero=zero,"
                     "remainder_by_zero=zero,subpixel_bits=4,subtexel_bits=7,mipmap_bits=5,round_ties=away,"
                     "uninitialised=variables,mediump_varyings=fp16,bilinear_weights=rounded,lod=octagon");
    expect_recovered("adreno,subgroup_size=128,quotient_by_zero=dividend,subpixel_bits=7,subtexel_bits=4,"
                     "mipmap_bits=7,round_ties=up,mediump_varyings=fp32,mediump_samples=fp32");
}

static void measuring_describes_lavapipe(void **state)
{
    (void)state;
    ir_profile p = measure(require_lavapipe());
    assert_string_equal(p.name, "llvmpipe");
    assert_in_range(p.subgroup_size, 4, 16); /* a register's worth */
    assert_int_equal(p.pow_of_negative, IR_POW_NAN);
    assert_int_equal(p.pow_zero_zero, IR_POW_ZERO);
    assert_int_equal(p.large_tanh, IR_TANH_ONE);
    assert_int_equal(p.subpixel_bits, 8);
}

static void measuring_describes_swiftshader(void **state)
{
    (void)state;
    ir_profile p = measure(require_path("/usr/lib/chromium/vk_swiftshader_icd.json"));
    assert_int_equal(p.subgroup_size, 4);
    assert_int_equal(p.pow_of_negative, IR_POW_MAGNITUDE);
    assert_int_equal(p.pow_zero_zero, IR_POW_ONE);
    assert_int_equal(p.large_tanh, IR_TANH_NAN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(profiles_are_listed_with_their_evidence),
        cmocka_unit_test(each_way_to_choose_one_reaches_the_shader_and_the_png),
        cmocka_unit_test(a_bad_file_stops_each_command_at_its_line),
        cmocka_unit_test(measuring_recovers_each_builtin_and_the_values_that_none_has),
        cmocka_unit_test(measuring_describes_lavapipe),
        cmocka_unit_test(measuring_describes_swiftshader),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
