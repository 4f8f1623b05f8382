/* In a capture, each scene keeps its own latest picture. */
#include <stdio.h>

#include "tests/cli/run.h"

#define SMALL "--size", "8x8"

static void write_shade(const char *path, int shade)
{
    write_fill(path, format("vec4(%d) / 10.", shade));
}

static void scenes_of_one_name_are_captured_in_turn(void **state)
{
    (void)state;
    static const char *const folders[] = {"turn/a", "turn/b", "turn/deep/a", "turn/\xe9", "turn/\xe8"};
    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < COUNT_OF(folders); i++) {
            write_shade(format("%s/main.frag", folders[i]), (int)i + 5 * round);
            tilewave(0, "capture", folders[i], SMALL, "-o", "turn/saved");
        }
        assert_contains(tilewave(0, "compare", "turn", "--against", "turn/saved").out, "5 passed");
    }
    assert_string_equal(run(WORDS("sh", "-c", "find turn/saved -name '*.png' | wc -l")).out, "5\n");

    assert_int_equal(rename("turn", "moved"), 0);
    write_shade("moved/a/main.frag", 1);
    tilewave(0, "capture", "moved/a", SMALL, "-o", "moved/saved");
    assert_int_equal(rename("moved/saved", "apart"), 0);
    assert_contains(tilewave(0, "compare", "moved", "--against", "apart").out, "5 passed");
}

static void one_of_a_pair_is_captured_again(void **state)
{
    (void)state;
    write_shade("pair/a/main.frag", 1);
    write_shade("pair/b/main.frag", 2);
    tilewave(0, "capture", "pair", "pair/a", SMALL, "-o", "pair-saved");
    write_shade("pair/a/main.frag", 3);
    tilewave(1, "compare", "pair", "--against", "pair-saved");
    tilewave(0, "capture", "pair/a/main.frag", SMALL, "-o", "pair-saved");
    assert_contains(tilewave(0, "compare", "pair", "--against", "pair-saved").out, "2 passed");
    assert_false(exists("pair-saved/main.frag.png"));
}

static void a_scene_is_not_given_the_picture_of_another(void **state)
{
    (void)state;
    write_shade("own/a/main.frag", 1);
    write_shade("own/b/main.frag", 2);
    write_shade("own/c/main.frag", 3);
    tilewave(0, "capture", "own/a", SMALL, "-o", "own-saved");
    assert_contains(tilewave(2, "compare", "own", "--against", "own-saved").err,
                    "own/b/main.frag: the capture in own-saved has no picture of it");
    tilewave(0, "capture", "own/b", SMALL, "-o", "own-saved");
    assert_contains(tilewave(2, "compare", "own/c", "--against", "own-saved").err, "could be its picture");
    write_shade("own/c/main.frag", 2);
    tilewave(0, "compare", "own/c", "--against", "own-saved");
}

static void two_processes_capture_into_one_folder(void **state)
{
    (void)state;
    pid_t pids[2];
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < 4; i++)
            write_shade(format("both/%d/%d.frag", side, i), 4 * side + i);
        pids[side] = run_start(format("side%d", side), WORDS(TILEWAVE, "capture", format("both/%d", side),
                                                             SMALL, "-o", "both-saved"));
    }
    for (int side = 0; side < 2; side++)
        assert_int_equal(run_wait(format("side%d", side), pids[side]).status, 0);
    assert_contains(tilewave(0, "compare", "both", "--against", "both-saved").out, "8 passed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scenes_of_one_name_are_captured_in_turn),
        cmocka_unit_test(one_of_a_pair_is_captured_again),
        cmocka_unit_test(a_scene_is_not_given_the_picture_of_another),
        cmocka_unit_test(two_processes_capture_into_one_folder),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
