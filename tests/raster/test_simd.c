/* The stages for small triangles, in each build that this CPU can run, against the code for any triangle. */
#include "raster/geometry/cull.h"
#include "raster/geometry/edges.h"
#include "raster/kernel/sample_positions.h"
#include "raster/tile/scan.h"
#include "tests/test.h"

enum {
    TILE_X = 2 * RASTER_TILE_SIZE,
    TILE_Y = RASTER_TILE_SIZE,
    TRIANGLES = 29, /* not whole registers */
};

static unsigned most_lanes(void)
{
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2"))
        return 8;
#endif
    return 4;
}

static int32_t below(uint64_t *random, int32_t limit)
{
    return (int32_t)(test_random(random) % (uint64_t)limit);
}

/* On a coarse grid, so that many edges go through samples. Some are long and thin, and some are large. */
static void make_triangle(uint64_t *random, raster_screen_vertex v[3])
{
    static const int32_t sizes[][2] = {{2, 2}, {5, 5}, {14, 14}, {120, 1}, {1, 120}, {300, 300}};
    const int32_t *size = sizes[below(random, COUNT_OF(sizes))], grid = 1 << below(random, 8);
    int32_t x = (TILE_X + below(random, RASTER_TILE_SIZE) - size[0] / 2) * RASTER_SUBPIXELS,
            y = (TILE_Y + below(random, RASTER_TILE_SIZE) - size[1] / 2) * RASTER_SUBPIXELS;
    for (unsigned i = 0; i < 3; i++) {
        v[i].x = x + (below(random, size[0] * RASTER_SUBPIXELS) & -grid);
        v[i].y = y + (below(random, size[1] * RASTER_SUBPIXELS) & -grid);
        v[i].z = test_random_float(random, 0, 1);
        v[i].inverse_w = test_random_float(random, 0.1f, 2);
    }
}

static raster_draw_state make_draw(uint64_t *random)
{
    static const raster_sample_shifts unshifted;
    unsigned sample_count = 1u << below(random, 3);
    int32_t inset = below(random, 2) * below(random, 9);
    return (raster_draw_state){
        .vertices_per_primitive = 3,
        .bounds = {TILE_X + inset, TILE_Y + inset / 2, TILE_X + RASTER_TILE_SIZE - 1 - inset / 3,
                   TILE_Y + RASTER_TILE_SIZE - 1 - inset},
        .culls_clockwise = below(random, 4) == 0,
        .culls_counter_clockwise = below(random, 4) == 0,
        .front_is_clockwise = below(random, 2),
        .bias_slope = (float)below(random, 2),
        .sample_reach = raster_sample_reach(bit_width(sample_count) - 1, &unshifted),
        .sample_count = sample_count,
        .sample_mask = bit_mask(RASTER_QUAD_PIXELS * sample_count) & (below(random, 2) ? 0xffff : 0x0f0f),
    };
}

static bool is_visible(const raster_draw_state *draw, const raster_screen_vertex v[3])
{
    int64_t area = raster_signed_area(&v[0], &v[1], &v[2]);
    raster_box box = raster_pixel_bounds(&v[0], &v[1], &v[2], draw->sample_reach);
    return area && !(area > 0 ? draw->culls_clockwise : draw->culls_counter_clockwise) &&
           !raster_box_is_empty(raster_box_intersect(box, draw->bounds));
}

/* Returns the small ones that survive, having checked that no visible one is lost. */
static raster_small_group cull(unsigned lanes, const raster_draw_state *draw, raster_screen_vertex *screen)
{
    static raster_assembly assembly;
    static uint32_t outcodes[3 * TRIANGLES];
    assembly.primitive_count = TRIANGLES;
    for (unsigned i = 0; i < 3 * TRIANGLES; i++)
        assembly.local_indices[i] = i;
    raster_vertex_params shaded = {.count = COUNT_OF(outcodes), .screen = screen, .outcodes = outcodes};
    raster_survivor survivors[TRIANGLES + RASTER_MAX_LANES];
    const raster_survivor *next = survivors, *end = next + RASTER_SIMD_CHOOSE(raster_cull, lanes)(
                                                               draw, &shaded, &assembly, survivors);

    raster_small_group group = {0};
    for (unsigned i = 0; i < TRIANGLES; i++) {
        bool survives = next < end && next->primitive == i;
        if (survives && !next++->is_small)
            continue;
        assert_int_equal(survives, is_visible(draw, &screen[3 * i]));
        for (unsigned k = 0; survives && k < 3; k++)
            group.vertices[group.count][k] = &screen[3 * i + k];
        group.count += survives;
    }
    return group;
}

static void check_triangle(const raster_draw_state *draw, const raster_tile_scissor *scissor,
                           const raster_screen_vertex *v, const raster_triangle *triangle,
                           const uint16_t *coverage)
{
    static const uint8_t varyings[1];
    static raster_quad quads[RASTER_SCAN_ROOM];
    raster_triangle expected;
    raster_scan_output out = {quads, NULL};
    raster_scan(&(raster_chunk){.draw = draw, .screen = v, .varyings = varyings},
                (raster_primitive){{0, 1, 2}, .clipped = RASTER_LARGE_TRIANGLE}, scissor, &expected, 0, &out);
    uint32_t count = (uint32_t)(out.quads - quads);
    uint16_t expected_coverage[RASTER_TILE_QUADS] = {0};
    for (uint32_t i = 0; i < count; i++)
        expected_coverage[quads[i].position] = quads[i].coverage;
    assert_int_equal(memcmp(coverage, expected_coverage, sizeof expected_coverage), 0);
    if (count)
        assert_memory_equal(triangle, &expected, offsetof(raster_triangle, front_facing) + sizeof(uint32_t));
}

static void small_triangles_get_the_coverage_and_planes_of_any(void **state)
{
    (void)state;
    static raster_quad quads[RASTER_GROUP_ROOM];
    uint64_t random = 1, quad_total = 0;
    for (unsigned round = 0; round < 2000; round++) {
        unsigned lanes = round % 2 ? most_lanes() : 4;
        raster_draw_state draw = make_draw(&random);
        raster_tile_scissor scissor = {.x = TILE_X, .y = TILE_Y, .bounds = draw.bounds};
        raster_screen_vertex screen[3 * TRIANGLES];
        for (unsigned i = 0; i < TRIANGLES; i++)
            make_triangle(&random, &screen[3 * i]);
        raster_small_group group = cull(lanes, &draw, screen);
        raster_triangle triangles[RASTER_SMALL_GROUP];
        raster_scan_output out = {quads, NULL};
        RASTER_SIMD_CHOOSE(raster_scan_small, lanes)(&draw, &scissor, &group, triangles, 0, &out);
        const raster_quad *next = quads, *end = out.quads;
        for (uint32_t i = 0; i < group.count; i++) {
            uint16_t coverage[RASTER_TILE_QUADS] = {0};
            for (; next < end && next->triangle == i; next++, quad_total++)
                coverage[next->position] = next->coverage;
            check_triangle(&draw, &scissor, group.vertices[i][0], &triangles[i], coverage);
        }
        assert_ptr_equal(next, end);
    }
    assert_true(quad_total > 10000);
}

/* From indices that fill their range, through ones that leave gaps, to ones too scattered for a table. */
static void indices_keep_their_vertices_and_no_other_is_shaded(void **state)
{
    (void)state;
    static raster_assembly assembly;
    static const int32_t ranges[] = {1, 50, RASTER_CHUNK_VERTICES, RASTER_MAX_RANGE, 1 << 30};
    uint64_t random = 2;
    for (unsigned round = 0; round < 2 * COUNT_OF(ranges); round++) {
        const uint32_t count = RASTER_CHUNK_VERTICES, base = (uint32_t)-7;
        for (uint32_t i = 0; i < count; i++)
            assembly.indices[i] = 1000 + below(&random, ranges[round / 2]);
        RASTER_SIMD_CHOOSE(raster_reuse_vertices, round % 2 ? most_lanes() : 4)(&assembly, count, base);
        assert_in_range(assembly.vertex_count, 1, MIN(count, (uint32_t)ranges[round / 2]));
        bool is_named[RASTER_CHUNK_VERTICES] = {0};
        for (uint32_t i = 0; i < count; i++) {
            assert_int_equal(assembly.vertices[assembly.local_indices[i]], assembly.indices[i] + base);
            is_named[assembly.local_indices[i]] = true;
        }
        assert_null(memchr(is_named, false, assembly.vertex_count));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_triangles_get_the_coverage_and_planes_of_any),
        cmocka_unit_test(indices_keep_their_vertices_and_no_other_is_shaded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
