/* golden_classify tolerates what correct devices may differ by, and finds the real differences. */
#include <math.h>

#include "tests/golden/fixture.h"

enum {
    SIDE = 96,
    GROUND = 0x203040
};

static golden_kinds classify(fixture *f, const picture *first, const picture *second)
{
    golden_kinds kinds, swapped;
    picture map;
    assert_true(golden_classify(&f->memory, first, second, &kinds, &map));
    assert_true(golden_classify(&f->memory, second, first, &swapped, &map));
    assert_memory_equal(kinds.pixels, swapped.pixels, sizeof kinds.pixels);
    return kinds;
}

static size_t real_pixels(fixture *f, picture first, picture second)
{
    return classify(f, &first, &second).pixels[GOLDEN_REAL];
}

static picture ground(fixture *f)
{
    return fixture_picture(f, SIDE, SIDE, GROUND);
}

static picture with_box(picture p, golden_region box, uint32_t colour)
{
    fixture_fill(&p, box, colour);
    return p;
}

/* Random triangles, as a device with `grid` subpixel steps draws them. */
static picture triangles(fixture *f, int count, float grid)
{
    picture p = ground(f);
    uint64_t seed = 3;
    for (int t = 0; t < count; t++) {
        float corners[6];
        for (int i = 0; i < 6; i++)
            corners[i] = roundf(test_random_float(&seed, 0, SIDE) * grid) / grid - 0.5f;
        uint32_t colour = test_random(&seed);
        for (int i = 0; i < SIDE * SIDE; i++) {
            int x = i % SIDE, y = i / SIDE, inside = 0;
            for (int e = 0; e < 3; e++) {
                const float *a = &corners[e * 2], *b = &corners[(e + 1) % 3 * 2];
                inside += (b[0] - a[0]) * (y - a[1]) > (b[1] - a[1]) * (x - a[0]);
            }
            if (inside % 3 == 0)
                fixture_fill(&p, (golden_region){x, y, 1, 1}, colour);
        }
    }
    return p;
}

/* Random texels of `scale` pixels a side, moved right by `shift` pixels, with the bits of `mask`. */
static picture texture(fixture *f, uint32_t scale, uint32_t shift, uint32_t mask, uint32_t tint)
{
    picture p = ground(f);
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        uint64_t texel = (i % SIDE + shift) / scale + i / SIDE / scale * 1000;
        fixture_fill(&p, (golden_region){i % SIDE, i / SIDE, 1, 1}, (test_random(&texel) & mask) + tint);
    }
    return p;
}

static void two_levels_are_rounding_and_three_are_not(void **state)
{
    picture first = ground(*state), second = fixture_picture(*state, SIDE, SIDE, GROUND + 0x020102);
    assert_int_equal(classify(*state, &first, &first).pixels[GOLDEN_SAME], SIDE * SIDE);
    assert_int_equal(classify(*state, &first, &second).pixels[GOLDEN_ROUNDING], SIDE * SIDE);

    second = with_box(ground(*state), (golden_region){10, 20, 7, 5}, GROUND + 3);
    golden_kinds kinds = classify(*state, &first, &second);
    assert_int_equal(kinds.pixels[GOLDEN_REAL], 35);
    assert_memory_equal(&kinds.real, (&(golden_region){10, 20, 7, 5}), sizeof kinds.real);
}

static void a_coarser_subpixel_grid_changes_only_edges(void **state)
{
    picture fine = triangles(*state, 40, 256), coarse = triangles(*state, 40, 16);
    golden_kinds kinds = classify(*state, &fine, &coarse);
    assert_true(kinds.pixels[GOLDEN_EDGE] > 10);
    assert_int_equal(kinds.pixels[GOLDEN_REAL], 0);
}

static void one_edge_or_line_may_move_by_a_pixel_but_not_by_two(void **state)
{
    for (uint32_t height = 1; height <= 40; height += 39) {
        picture moved[3];
        for (uint32_t i = 0; i < 3; i++)
            moved[i] = with_box(ground(*state), (golden_region){0, 20 + i, SIDE, height}, 0xffffff);
        assert_int_equal(real_pixels(*state, moved[0], moved[1]), 0);
        assert_true(real_pixels(*state, moved[0], moved[2]) >= SIDE);
    }
}

static void a_missing_triangle_is_real(void **state)
{
    assert_true(real_pixels(*state, triangles(*state, 40, 256), triangles(*state, 39, 16)) > 20);
}

static void a_missing_line_is_real_on_any_ground(void **state)
{
    const golden_region line = {30, 48, 12, 1};
    assert_int_equal(real_pixels(*state, ground(*state), with_box(ground(*state), line, GROUND + 0x080808)),
                     12);

    picture busy = texture(*state, 1, 0, 0x7f7f7f, 0);
    assert_true(real_pixels(*state, busy, with_box(texture(*state, 1, 0, 0x7f7f7f, 0), line, 0xc0c0c0)) > 8);

    /* An outline along an edge, and a dashed line. */
    const golden_region half = {0, 0, SIDE, 48};
    picture outlined = with_box(with_box(ground(*state), half, 0xffffff), line, 0xff0000),
            dashed = ground(*state);
    assert_int_equal(real_pixels(*state, with_box(ground(*state), half, 0xffffff), outlined), 12);
    for (uint32_t i = 0; i < 20; i += 2)
        fixture_fill(&dashed, (golden_region){i, i, 1, 1}, 0xffffff);
    assert_int_equal(real_pixels(*state, ground(*state), dashed), 10);
}

static void one_speck_is_a_sliver_and_many_are_real(void **state)
{
    picture outliers =
        with_box(fixture_picture(*state, SIDE, SIDE, GROUND + 1), (golden_region){0, 0, 1, 1}, 0xffffff);
    assert_int_equal(real_pixels(*state, ground(*state), outliers), 0);
    for (uint32_t i = 0; i < 90; i += 9)
        fixture_fill(&outliers, (golden_region){i, i, 1, 1}, 0xffffff);
    assert_int_equal(real_pixels(*state, ground(*state), outliers), 10);
}

static void a_shifted_texture_is_real_at_any_scale(void **state)
{
    for (uint32_t scale = 1; scale <= 16; scale *= 2) {
        picture still = texture(*state, scale, 0, 0xffffff, 0);
        assert_true(real_pixels(*state, still, texture(*state, scale, scale, 0xffffff, 0)) > SIDE);
        assert_true(real_pixels(*state, still, texture(*state, scale, 1, 0xffffff, 0)) > SIDE);
    }
}

static void a_tint_on_a_busy_surface_is_real(void **state)
{
    picture plain = texture(*state, 1, 0, 0x7f7f7f, 0), tinted = texture(*state, 1, 0, 0x7f7f7f, 0x000500);
    assert_int_equal(real_pixels(*state, plain, tinted), SIDE * SIDE);
}

static void a_small_fault_is_real_where_no_sliver_explains_it(void **state)
{
    picture dot = with_box(ground(*state), (golden_region){9, 9, 1, 1}, 0xffffff);
    assert_int_equal(real_pixels(*state, ground(*state), dot), 1);
    picture block = with_box(triangles(*state, 3, 16), (golden_region){0, 0, 2, 2}, 0xff00ff);
    assert_int_equal(real_pixels(*state, triangles(*state, 3, 256), block), 4);
}

/* How much of the pixel at (x, y) is white, for the first picture of a pair or the second. */
typedef double pattern(double x, double y, int second, double parameter);

static size_t real_between(fixture *f, uint32_t side, pattern *coverage, double parameter)
{
    picture pair[2];
    for (int second = 0; second < 2; second++) {
        pair[second] = fixture_picture(f, side, side, 0);
        for (uint32_t i = 0; i < side * side; i++) {
            uint32_t x = i % side, y = i / side;
            double white = CLAMP(coverage(x - side / 2.0, y - side / 2.0, second, parameter), 0, 1);
            fixture_fill(&pair[second], (golden_region){x, y, 1, 1}, (uint32_t)(255 * white) * 0x010101);
        }
    }
    return real_pixels(f, pair[0], pair[1]);
}

static bool is_odd(double value)
{
    return (int)floor(value) & 1;
}

static double swapped_checker(double x, double y, int second, double size)
{
    return is_odd(x / size) ^ is_odd(y / size) ^ second;
}

static double turned_stripes(double x, double y, int second, double width)
{
    return is_odd((second ? x : y) / width);
}

static double swapped_stripes(double x, double y, int second, double width)
{
    (void)y;
    return is_odd(x / width) ^ second;
}

static double mirrored_diagonals(double x, double y, int second, double width)
{
    return is_odd((second ? x + y : x - y) / width);
}

static double stripes_or_checker(double x, double y, int second, double width)
{
    return is_odd(x / width) ^ (second && is_odd(y / width));
}

static double other_noise(double x, double y, int second, double share)
{
    uint64_t seed = (uint64_t)(x + SIDE + 1000 * (y + SIDE) + 1000000 * second);
    return test_random_float(&seed, 0, 1) < share / 8;
}

static void fine_patterns_that_differ_are_real_at_any_size(void **state)
{
    pattern *const patterns[] = {swapped_checker,    turned_stripes,     swapped_stripes,
                                 mirrored_diagonals, stripes_or_checker, other_noise};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        for (uint32_t side = 8; side <= 64; side *= 2) {
            for (int width = 1 + (patterns[i] == mirrored_diagonals); width <= 4; width++) {
                if (!real_between(*state, side, patterns[i], width))
                    fail_msg("pattern %zu of width %d passes at a side of %u", i, width, side);
            }
        }
    }
}

static double from_line(double x, double y, double angle)
{
    return fabs(y * cos(angle) - x * sin(angle) + 0.2);
}

static double thin_line(double x, double y, int second, double angle)
{
    return from_line(x, y, angle) < 0.5 * (1 + second);
}

static double thick_line(double x, double y, int second, double angle)
{
    return from_line(x, y, angle) < 1 + second;
}

static double smooth_line(double x, double y, int second, double angle)
{
    return 0.5 * (1 + second) + 0.5 - from_line(x, y, angle);
}

static void a_line_twice_as_wide_is_real_at_any_angle(void **state)
{
    pattern *const lines[] = {thin_line, thick_line, smooth_line};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        for (int degrees = 0; degrees <= 135; degrees += degrees < 5 ? 1 : 5) {
            for (uint32_t side = 16; side <= 64; side *= 4) {
                if (!real_between(*state, side, lines[i], degrees * M_PI / 180))
                    fail_msg("line %zu at %d degrees passes at a side of %u", i, degrees, side);
            }
        }
    }
}

static double grown_disc(double x, double y, int second, double growth)
{
    return hypot(x + 0.2, y + 0.4) < 20 + growth * second;
}

static double moved_slope(double x, double y, int second, double shift)
{
    return y > x / 7 + 0.1 + shift * second;
}

static double widened_stripes(double x, double y, int second, double growth)
{
    (void)y;
    return fmod(x + SIDE + 0.5, 8) < 4 + growth * second;
}

static void edges_that_no_tie_explains_may_not_move_by_a_pixel(void **state)
{
    pattern *const shapes[] = {grown_disc, moved_slope, widened_stripes};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        assert_int_equal(real_between(*state, SIDE, shapes[i], 1.0 / 16), 0);
        assert_true(real_between(*state, SIDE, shapes[i], 1) >= SIDE / 2);
    }
}

static void a_faint_line_on_a_busy_surface_is_real(void **state)
{
    for (uint32_t slope = 0; slope <= 2; slope++) {
        picture lined = texture(*state, 1, 0, 0xbfbfbf, 0);
        for (uint32_t x = 0; x < 64; x++)
            lined.pixels[((20 + x * slope / 2) * SIDE + x) * 4 + 1] += 12;
        assert_int_equal(real_pixels(*state, texture(*state, 1, 0, 0xbfbfbf, 0), lined), 64);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(two_levels_are_rounding_and_three_are_not),
        fixture_test(a_coarser_subpixel_grid_changes_only_edges),
        fixture_test(one_edge_or_line_may_move_by_a_pixel_but_not_by_two),
        fixture_test(a_missing_triangle_is_real),
        fixture_test(a_missing_line_is_real_on_any_ground),
        fixture_test(one_speck_is_a_sliver_and_many_are_real),
        fixture_test(a_shifted_texture_is_real_at_any_scale),
        fixture_test(a_tint_on_a_busy_surface_is_real),
        fixture_test(a_small_fault_is_real_where_no_sliver_explains_it),
        fixture_test(fine_patterns_that_differ_are_real_at_any_size),
        fixture_test(a_line_twice_as_wide_is_real_at_any_angle),
        fixture_test(edges_that_no_tie_explains_may_not_move_by_a_pixel),
        fixture_test(a_faint_line_on_a_busy_surface_is_real),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
