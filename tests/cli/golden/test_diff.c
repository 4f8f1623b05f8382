/* tilewave diff, on files and folders. */
#include <jansson.h>
#include <unistd.h>

#include "base/os/file.h"
#include "tests/cli/run.h"

/* A grey row whose first pixel has that red. */
static void write_row(const char *path, uint32_t width, uint8_t red)
{
    picture p = {.width = width, .height = 1, .pixels = arena_alloc(scratch_memory(), width, 4)};
    memset(p.pixels, 100, picture_byte_count(&p));
    p.pixels[0] = red;
    tw_error error;
    assert_true(file_make_parent(path, &error) && picture_write(path, &p, &error));
}

static void two_files_give_figures_and_a_heat_map(void **state)
{
    (void)state;
    write_row("a.png", 4, 100);
    write_row("b.png", 4, 151);
    assert_contains(tilewave(0, "diff", "a.png", "a.png", "--json").out, "\"psnr\": null");

    json_t *figures =
        json_loads(tilewave(1, "diff", "a.png", "b.png", "--json", "-o", "heat.png").out, 0, NULL);
    int differing, largest;
    double psnr, flip;
    assert_int_equal(json_unpack(figures, "{si si sf sf}", "differing_pixels", &differing, "max_error",
                                 &largest, "psnr", &psnr, "flip_mean", &flip),
                     0);
    json_decref(figures);
    assert_true(differing == 1 && largest == 51 && flip > 0 && flip < 1);
    assert_float_equal(psnr, 24.7712, 1e-3); /* 10 log10(12 * 5^2) */
    picture heat = read_picture("heat.png");
    assert_true(pixel_is(&heat, 1, 0, 0x191919) && !pixel_is(&heat, 0, 0, 0x191919));

    tilewave(0, "diff", "a.png", "b.png", "--levels", "51");
    tilewave(1, "diff", "a.png", "b.png", "--levels", "50");
    tilewave(0, "diff", "a.png", "b.png", "--pixels", "1");
}

static void bad_input_names_the_file_and_the_cause(void **state)
{
    (void)state;
    write_row("a.png", 4, 0);
    write_row("wide.png", 5, 0);
    write_row("cut.png", 4, 0);
    assert_int_equal(truncate("cut.png", 45), 0);
    assert_string_equal(tilewave(2, "diff", "a.png", "wide.png").err,
                        "the sizes differ: a.png is 4x1, but wide.png is 5x1\n");
    assert_string_equal(tilewave(2, "diff", "a.png", "cut.png").err,
                        "cut.png: corrupt PNG: the file is cut off\n");
    assert_contains(tilewave(2, "diff", "none.png", "a.png").err, "none.png: cannot open");
    assert_contains(tilewave(2, "diff", ".", "a.png").err, "a.png: not a folder");
    assert_contains(tilewave(2, "diff", "a.png", "a.png", "-o", "./a.png").err, "cannot be the output");
}

static void two_folders_are_matched_by_name(void **state)
{
    (void)state;
    write_row("old/same.png", 4, 1);
    write_row("new/same.png", 4, 1);
    tilewave(0, "diff", "old", "new");
    write_row("old/deep/changed.png", 4, 1);
    write_row("new/deep/changed.png", 4, 2);
    write_row("old/gone.png", 4, 1);
    write_row("new/added\xff.png", 4, 1);
    const char *out = tilewave(1, "diff", "old", "new", "-o", "maps").out;
    assert_contains(out, "deep/changed.png: 1 of 4 pixels differ");
    assert_contains(out, "gone.png: missing from new");
    assert_contains(out, "1 passed, 3 failed");
    assert_int_equal(read_picture("maps/deep/changed.png").width, 4);
    assert_contains(tilewave(1, "diff", "old", "new", "--json").out, "\"name\": \"added?.png\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_files_give_figures_and_a_heat_map),
        cmocka_unit_test(bad_input_names_the_file_and_the_cause),
        cmocka_unit_test(two_folders_are_matched_by_name),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
