/* The metrics of a difference: its largest error, PSNR and FLIP. */
#include <math.h>

#include "tests/golden/fixture.h"

static golden_metrics measure(fixture *f, const picture *expected, const picture *actual)
{
    golden_metrics metrics;
    picture heat_map;
    assert_true(golden_measure(&f->memory, expected, actual, &metrics, &heat_map));
    size_t coloured = 0;
    for (size_t i = 0; i < picture_pixel_count(&heat_map); i++)
        coloured += heat_map.pixels[i * 4] != heat_map.pixels[i * 4 + 2];
    assert_int_equal(coloured, metrics.differing_pixels);
    return metrics;
}

static void counts_errors_and_psnr_follow_their_definitions(void **state)
{
    picture a = fixture_picture(*state, 10, 10, 0x808080), b = fixture_picture(*state, 10, 10, 0x808080);
    golden_metrics m = measure(*state, &a, &b);
    assert_true(m.differing_pixels == 0 && m.max_error == 0 && isinf(m.psnr) && m.flip_mean == 0);

    fixture_fill(&b, (golden_region){0, 0, 2, 1}, 0x818080);
    fixture_fill(&b, (golden_region){7, 3, 1, 1}, 0x808076);
    m = measure(*state, &a, &b);
    assert_true(m.differing_pixels == 3 && m.max_error == 10 && m.worst_x == 7 && m.worst_y == 3);
    assert_float_equal(m.psnr, (10 * log10(255.0 * 255 * 300 / 102)), 1e-4);
    assert_int_equal(picture_count_beyond(&a, &b, 1), 1);
}

static void alpha_counts(void **state)
{
    picture a = fixture_picture(*state, 1, 1, 0), b = fixture_picture(*state, 1, 1, 0);
    b.pixels[3] = 0;
    golden_metrics m = measure(*state, &a, &b);
    assert_true(m.differing_pixels == 1 && m.max_error == 255 && isfinite(m.psnr));
}

static void sixteen_bits_are_compared_in_full(void **state)
{
    picture narrow = fixture_picture(*state, 1, 1, 0x102030);
    uint16_t values[] = {0x1010, 0x2020, 0x3030, 0xffff};
    picture wide = {.width = 1, .height = 1, .pixels = (uint8_t *)values, .depth = PICTURE_16_BITS};
    assert_int_equal(measure(*state, &narrow, &wide).differing_pixels, 0);
    values[1]++;
    assert_float_equal(measure(*state, &narrow, &wide).max_error, (1.0 / 257), 1e-7);
}

static picture random_boxes(fixture *f, int count)
{
    uint64_t seed = 7;
    picture p = fixture_picture(f, 150, 90, 0x406080);
    for (int i = 0; i < count; i++) {
        uint64_t bits = test_random(&seed);
        golden_region box = {bits % 131, bits / 131 % 71, 1 + (bits >> 20) % 20, 1 + (bits >> 30) % 20};
        fixture_fill(&p, box, bits >> 40);
    }
    return p;
}

/* The means are what the FLIP authors' own program prints for these pictures. */
static void flip_agrees_with_its_authors(void **state)
{
    const struct {
        picture expected, actual;
        double mean;
    } cases[] = {
        {fixture_picture(*state, 30, 30, 0x000000), fixture_picture(*state, 30, 30, 0xffffff), 0.967393},
        {fixture_picture(*state, 30, 30, 0x808080), fixture_picture(*state, 30, 30, 0x848078), 0.116556},
        {random_boxes(*state, 60), random_boxes(*state, 61), 0.008536},
        {random_boxes(*state, 60), random_boxes(*state, 200), 0.558287},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        golden_metrics m = measure(*state, &cases[i].expected, &cases[i].actual);
        assert_float_equal(m.flip_mean, cases[i].mean, 2e-5);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(counts_errors_and_psnr_follow_their_definitions),
        fixture_test(alpha_counts),
        fixture_test(sixteen_bits_are_compared_in_full),
        fixture_test(flip_agrees_with_its_authors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
