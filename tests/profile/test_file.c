/* Reading, writing and spelling profiles. */
#include "tests/client/support.h"
#include "tests/profile/profiles.h"

static void the_portable_file_is_the_definition_of_the_ops(void **state)
{
    (void)state;
    ir_profile file = profile_of("portable"), unset = profile_of(NULL);
    expect_same_traits(&file, &ir_portable_profile);
    assert_string_equal(unset.name, "portable");
}

/* Only NVIDIA's and AMD's RDNA profiles have been held against what hardware gave. */
static void each_builtin_has_notes_and_claims_no_more_than_was_measured(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        unsigned lanes, measured;
    } gpus[] = {{"nvidia", 32, 3}, {"amd-rdna", 64, 3},     {"amd-rdna1", 64, 2},   {"amd-gcn", 64, 0},
                {"intel", 32, 0},  {"mali", 16, 0},         {"mali-bifrost", 8, 0}, {"adreno", 64, 0},
                {"apple", 32, 0},  {"raspberry-pi", 16, 0}, {"powervr", 4, 0}};
    for (size_t i = 0; i < COUNT_OF(gpus); i++) {
        ir_profile profile = profile_of(gpus[i].name);
        assert_string_equal(profile.name, gpus[i].name);
        assert_int_equal(profile.subgroup_size, gpus[i].lanes);
        unsigned measured = 0;
        for (ir_profile_trait trait = 0; trait < IR_PROFILE_TRAIT_COUNT; trait++) {
            assert_true(profile.notes[trait][0]);
            measured += profile.evidence[trait] == IR_MEASURED;
        }
        assert_int_equal(measured, gpus[i].measured);
    }
}

/* The first release wrote this copy of `mali`. Every trait that it lacks must be as it was then. */
static void a_released_copy_of_a_builtin_keeps_its_behaviour(void **state)
{
    (void)state;
    ir_profile copy = profile_of(TEST_SOURCE_DIR "/tests/release/phone.json");
    ir_profile then = profile_of("portable,subgroup_size=16,angle_reduction=table,pow_of_negative=nan,"
                                 "pow_zero_zero=nan,quotient_by_zero=next,uninitialised=variables,"
                                 "after_discard=ends,mipmap_bits=8");
    expect_same_traits(&copy, &then);
}

static void a_builtin_is_written_as_its_own_file(void **state)
{
    (void)state;
    foreach_builtin (name) {
        ir_profile profile = profile_of(name);
        FILE *out = fopen("copy.json", "w");
        assert_true(out && ir_profile_write(&profile, out) && fclose(out) == 0);
        assert_string_equal(read_text("copy.json"),
                            read_text(format(TEST_SOURCE_DIR "/profiles/%s.json", name)));
    }
}

static void a_file_may_start_from_a_builtin(void **state)
{
    (void)state;
    write_text("phone.json",
               "\xef\xbb\xbf{\"version\": 1, \"base\": \"mali\", \"traits\": {\r\n"
               "\"subgroup_size\": 8.0, \"mipmap_bits\": \"5\",\r\n"
               "\"mediump\": {\"value\": \"fp32\", \"evidence\": \"measured\", \"note\": \"seen\"}}}");
    ir_profile phone = profile_of("phone.json");
    ir_profile expected = profile_of("mali,subgroup_size=8,mipmap_bits=5,mediump=fp32");
    expect_same_traits(&phone, &expected);
    assert_string_equal(phone.name, "phone");
    assert_int_equal(phone.angle_reduction, IR_ANGLES_TABLE);
    assert_int_equal(phone.evidence[IR_PROFILE_ANGLE_REDUCTION], IR_FROM_SOURCE);
    assert_int_equal(phone.evidence[IR_PROFILE_SUBGROUP_SIZE], IR_ASSUMED);
    assert_string_equal(phone.notes[IR_PROFILE_SUBGROUP_SIZE], "");
    assert_int_equal(phone.evidence[IR_PROFILE_MEDIUMP], IR_MEASURED);
    assert_string_equal(phone.notes[IR_PROFILE_MEDIUMP], "seen");
}

static void a_spelling_gives_back_its_values(void **state)
{
    (void)state;
    foreach_builtin (name) {
        ir_profile profile = profile_of(name);
        assert_string_equal(ir_profile_spell(&profile).text, name);
    }
    uint64_t seed = 1;
    for (int round = 0; round < 50; round++) {
        ir_profile profile = ir_portable_profile;
        for (ir_profile_trait trait = 0; trait < IR_PROFILE_TRAIT_COUNT; trait++) {
            const ir_profile_choice *choice = ir_profile_traits[trait].choices;
            while (choice[1].word && test_random(&seed) % 2)
                choice++;
            profile.values[trait] = choice->value;
        }
        ir_profile again = profile_of(ir_profile_spell(&profile).text);
        expect_same_traits(&again, &profile);
    }
}

static void expect_refusal(const char *spelling, const char *message)
{
    ir_profile profile;
    tw_error error;
    assert_false(ir_profile_load(spelling, &profile, &error));
    assert_contains(error.text, message);
}

static void a_bad_file_gets_its_line(void **state)
{
    (void)state;
#define TRAITS(text) "{\"version\": 1,\n\"traits\": {\n" text "}}"
    static const char *const cases[][2] = {
        {"", "bad.json:1: "},
        {"[1]", "bad.json:1: a profile is an object with \"version\": 2"},
        {"{\n\"name\": \"x\"\n}", "bad.json:1: a profile is an object"},
        {"{\n\"future\": 0,\n\"version\": 3}", "bad.json:3: version 3 needs a newer Tilewave"},
        {"{\n\"verison\": 1}", "bad.json:2: unknown key 'verison'; did you mean 'version'?"},
        {"{\"version\": 1,\n\n\"mediump\": \"fp16\"}", "bad.json:3: 'mediump' belongs inside \"traits\""},
        {"{\"version\": 1,\n\"base\": \"nvidea\"}",
         "bad.json:2: unknown profile 'nvidea'; did you mean 'nvidia'?"},
        {"{\"version\": 1,\n\"name\": 4}", "bad.json:2: 'name' must be a string"},
        {"{\"version\": 1,\n\"traits\": []}", "bad.json:2: 'traits' must be an object"},
        {TRAITS("\"mediump\": \"fp16\"\n\"denormals\": \"kept\""), "bad.json:4: "},
        {TRAITS("\"mediump\": \"fp16\",\n\"mediump\": \"fp32\""), "bad.json:4: duplicate"},
        {TRAITS("\"subgroupSize\": 8"),
         "bad.json:3: unknown trait 'subgroupSize'; did you mean 'subgroup_size'?"},
        {TRAITS("\"subgroup_size\": 48"),
         "bad.json:3: subgroup_size: unknown value '48'; expected 4, 8, 16, 32, 64 or 128"},
        {TRAITS("\"denormals\": true"), "bad.json:3: denormals: expected a value such as \"kept\""},
        {TRAITS("\"denormals\":\n{}"), "bad.json:3: denormals: expected a value"},
        {TRAITS("\"mediump\": {\"value\": \"fp16\", \"note\": \"{ \\\"denormals\\\": \"},\n"
                "\"denormals\": {\n\"value\": \"flush\"}"),
         "bad.json:5: denormals: unknown value 'flush'; did you mean 'flushed'?"},
        {TRAITS("\"mediump\": {\"value\": \"fp16\",\n\"evidence\": \"hearsay\"}"),
         "bad.json:4: unknown evidence 'hearsay'; expected assumed, source or measured"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_text("bad.json", cases[i][0]);
        expect_refusal("bad.json", cases[i][1]);
    }
    write_text("bad.json", format("{\"version\": 1, \"name\": \"%0100d\"}", 0));
    expect_refusal("bad.json", "bad.json:1: 'name' may have at most 63 bytes");
    write_bytes("bad.json", "{\"version\": \0\0}", 15);
    expect_refusal("bad.json", "bad.json: not a text file");
}

static void a_bad_spelling_is_explained(void **state)
{
    (void)state;
    expect_refusal("Mali", "did you mean 'mali'?");
    expect_refusal("voodoo", "expected portable, adreno, ");
    expect_refusal("absent.json", "absent.json: ");
    expect_refusal("mali,fp32", "expected TRAIT=VALUE, not 'fp32'");
    expect_refusal("mali,medium=fp32", "did you mean 'mediump'?");
    expect_refusal(format("mali,%07000d", 0), "too long");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_portable_file_is_the_definition_of_the_ops),
        cmocka_unit_test(each_builtin_has_notes_and_claims_no_more_than_was_measured),
        cmocka_unit_test(a_released_copy_of_a_builtin_keeps_its_behaviour),
        cmocka_unit_test(a_builtin_is_written_as_its_own_file),
        cmocka_unit_test(a_file_may_start_from_a_builtin),
        cmocka_unit_test(a_spelling_gives_back_its_values),
        cmocka_unit_test(a_bad_file_gets_its_line),
        cmocka_unit_test(a_bad_spelling_is_explained),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
