/* Files that the first release (commit 07abe6f) wrote still open and pass. Never write them again: a newer
 * release gets a folder of its own. They came from:
 *
 *   tilewave test suite --filter .json --update
 *   tilewave test suite --filter .frag --size 32x18 --time 0.5 --update
 *   tilewave capture suite --size 24x16 --time 0.25 -o capture
 *   tilewave profiles mali,mediump=fp32 -o phone.json
 *   tilewave test phone --profile phone.json --size 16x16 --update
 */
#include "golden/origin.h"
#include "ir/profile/profile.h"
#include "tests/cli/run.h"

#define HERE TEST_SOURCE_DIR "/tests/release/"

static void goldens_and_scene_files_pass(void **state)
{
    (void)state;
    picture golden = read_picture(HERE "suite/ramp.frag.golden.png");
    assert_string_equal(golden_origin_fact(&golden, GOLDEN_ARITHMETIC), "1");
    assert_contains(tilewave(0, "test", (HERE "suite")).out, "5 passed, 0 failed");
}

static void the_version_of_the_arithmetic_explains_a_failure_but_causes_none(void **state)
{
    (void)state;
    write_fill("other/a.frag", "vec4(1)");
    picture golden = render("other/a.frag", "4x4", NULL);
    golden_origin origin = {"Tilewave", "portable", .samples = 1, .arithmetic = IR_ARITHMETIC_VERSION + 1};
    tw_error error;
    assert_true(golden_record_origin(scratch_memory(), &golden, &origin) &&
                picture_write("other/a.frag.golden.png", &golden, &error));
    assert_contains(tilewave(0, "test", "other", "--update").out, "1 passed, 0 failed\n");
    write_fill("other/a.frag", "vec4(0)");
    assert_contains(tilewave(1, "test", "other").out, "another version of the arithmetic");
}

static void the_profile_gives_its_picture(void **state)
{
    (void)state;
    assert_contains(tilewave(0, "test", (HERE "phone"), "--profile", (HERE "phone.json")).out, "1 passed");
    tilewave(1, "test", (HERE "phone"));
}

static void the_capture_passes(void **state)
{
    (void)state;
    assert_contains(tilewave(0, "compare", (HERE "suite"), "--against", (HERE "capture")).out,
                    "5 passed, 0 failed");
}

static void the_capture_can_be_added_to(void **state)
{
    (void)state;
    run_expecting(0, WORDS("cp", "-r", (HERE), "copy"));
    write_fill("copy/suite/a/main.frag", "vec4(1)");
    write_fill("copy/suite/new/ramp.frag", "vec4(0)");
    tilewave(0, "capture", "copy/suite/a", "--size", "8x8", "-o", "copy/capture");
    tilewave(0, "capture", "copy/suite/new", "--size", "8x8", "-o", "copy/capture");
    assert_int_equal(read_picture("copy/capture/a/main.frag.png").width, 8);
    assert_contains(tilewave(0, "compare", "copy/suite", "--against", "copy/capture").out,
                    "6 passed, 0 failed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(goldens_and_scene_files_pass),
        cmocka_unit_test(the_version_of_the_arithmetic_explains_a_failure_but_causes_none),
        cmocka_unit_test(the_profile_gives_its_picture),
        cmocka_unit_test(the_capture_passes),
        cmocka_unit_test(the_capture_can_be_added_to),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
