/* The rasterizer reorders work: it tests depth early, skips hidden pixels, packs quads of several triangles
 * into a wave, and cuts a pass into batches. None of that may show. */
#include <stdlib.h>

#include "tests/raster/canvas.h"

static canvas_vertex *random_triangles(canvas *c, size_t count, float size, uint64_t *random)
{
    canvas_vertex *vertices = arena_array(&c->arena, canvas_vertex, 3 * count);
    for (size_t i = 0; i < count; i++) {
        float x = test_random_float(random, -1, 1), y = test_random_float(random, -1, 1);
        for (canvas_vertex *v = &vertices[3 * i]; v < &vertices[3 * i + 3]; v++) {
            v->position[0] = x + test_random_float(random, -size, size);
            v->position[1] = y + test_random_float(random, -size, size);
            v->position[2] = test_random_float(random, 0, 1);
            v->position[3] = 1;
            for (unsigned k = 0; k < 4; k++)
                v->color[k] = test_random_float(random, 0, 1);
        }
    }
    return vertices;
}

static raster_fixed_state random_state(uint64_t *random)
{
    static const VkCompareOp compares[] = {VK_COMPARE_OP_LESS, VK_COMPARE_OP_GREATER};
    raster_fixed_state state = canvas_state();
    state.depth_test = test_random(random) % 4;
    state.depth_write = test_random(random) % 4;
    state.depth_compare = compares[test_random(random) % 2];
    uint64_t kind = test_random(random) % 4;
    if (kind == 0)
        state.blend[0] = canvas_blend(VK_BLEND_FACTOR_SRC_ALPHA, VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA);
    if (kind == 1)
        state.blend[0].colorWriteMask = VK_COLOR_COMPONENT_G_BIT;
    return state;
}

/* Draws of every kind. With `one_by_one` each triangle has a pass of its own, which leaves nothing to
 * reorder. */
static uint64_t draw_mixture(canvas *c, uint64_t seed, bool one_by_one)
{
    uint64_t random = seed;
    canvas_begin(c);
    for (unsigned draw = 0; draw < 16; draw++) {
        raster_fixed_state state = random_state(&random);
        raster_program *program = test_random(&random) % 3 ? c->solid : c->holes;
        bool is_small = test_random(&random) % 2;
        size_t count = is_small ? 150 : 10;
        canvas_vertex *vertices = random_triangles(c, count, is_small ? 0.3f : 1.5f, &random);
        for (size_t i = 0; is_small && i < 3 * count; i++) {
            vertices[i].position[0] *= 0.08f; /* crowded, so that a wave's quads overlap */
            vertices[i].position[1] *= 0.08f;
        }
        for (size_t i = 0; one_by_one && i < count; i++) {
            canvas_draw(c, program, &state, &vertices[3 * i], 3, NULL, 0);
            canvas_end(c);
            canvas_resume(c);
        }
        if (!one_by_one)
            canvas_draw(c, program, &state, vertices, 3 * count, NULL, 0);
    }
    canvas_end(c);
    return canvas_hash(c);
}

static void a_pass_equals_its_triangles_drawn_one_by_one(void **state)
{
    (void)state;
    canvas *c = canvas_create("1", NULL);
    for (uint64_t seed = 0; seed < 12; seed++)
        assert_int_equal(draw_mixture(c, seed, false), draw_mixture(c, seed, true));
    canvas_destroy(c);
}

static void threads_and_instruction_sets_change_nothing(void **state)
{
    (void)state;
    static const char *const settings[][2] = {{"1", NULL}, {"2", "avx2"}, {"7", "sse4"}};
    uint64_t expected[3] = {0};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        canvas *c = canvas_create(settings[i][0], settings[i][1]);
        for (uint64_t seed = 0; seed < COUNT_OF(expected); seed++) {
            uint64_t hash = draw_mixture(c, seed, false);
            expected[seed] = i ? expected[seed] : hash;
            assert_int_equal(hash, expected[seed]);
        }
        canvas_destroy(c);
    }
}

/* Large triangles, which fill a tile's queue, and then a draw that can see its waves. */
static uint64_t draw_waves_over_layers(canvas *c, uint64_t seed)
{
    uint64_t random = seed;
    canvas_begin(c);
    for (unsigned draw = 0; draw < 3; draw++) {
        raster_fixed_state state = random_state(&random);
        size_t layers = 10 + test_random(&random) % 60, count = 300 + test_random(&random) % 600;
        canvas_draw(c, c->solid, &state, random_triangles(c, layers, 6, &random), 3 * layers, NULL, 0);
        state = random_state(&random);
        canvas_draw(c, c->waves, &state, random_triangles(c, count, 0.5f, &random), 3 * count, NULL, 0);
    }
    canvas_end(c);
    return canvas_hash(c);
}

/* A device that has drawn much has compiled kernels that a new one lacks. */
static void a_frame_does_not_depend_on_earlier_frames(void **state)
{
    (void)state;
    canvas *veteran = canvas_create("2", NULL);
    for (uint64_t seed = 0; seed < 4; seed++) {
        canvas *novice = canvas_create("1", NULL);
        uint64_t first = draw_waves_over_layers(novice, seed);
        canvas_destroy(novice);
        draw_mixture(veteran, seed, false);
        for (unsigned frame = 0; frame < 3; frame++)
            assert_int_equal(draw_waves_over_layers(veteran, seed), first);
    }
    canvas_destroy(veteran);
}

static void a_draw_of_several_batches_equals_its_parts(void **state)
{
    (void)state;
    const size_t parts = 8, count = 50000;
    uint64_t random = 1;
    canvas *c = canvas_create("3", NULL);
    const canvas_vertex *vertices = random_triangles(c, parts * count, 0.02f, &random);
    raster_fixed_state blended = canvas_state();
    blended.blend[0] = canvas_blend(VK_BLEND_FACTOR_SRC_ALPHA, VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA);
    blended.depth_test = blended.depth_write = true;
    blended.depth_compare = VK_COMPARE_OP_LESS;

    uint64_t untouched = canvas_hash(c);
    canvas_begin(c);
    canvas_draw(c, c->solid, &blended, vertices, 3 * parts * count, NULL, 0);
    uint64_t after_first_batches = canvas_hash(c); /* only the end of a batch writes to the images */
    canvas_end(c);
    uint64_t whole = canvas_hash(c);
    assert_int_not_equal(after_first_batches, untouched);
    assert_int_not_equal(whole, after_first_batches);

    canvas_begin(c);
    for (size_t part = 0; part < parts; part++) {
        canvas_draw(c, c->solid, &blended, &vertices[3 * part * count], 3 * count, NULL, 0);
        canvas_end(c);
        canvas_resume(c);
    }
    canvas_end(c);
    assert_int_equal(canvas_hash(c), whole);
    canvas_destroy(c);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pass_equals_its_triangles_drawn_one_by_one),
        cmocka_unit_test(threads_and_instruction_sets_change_nothing),
        cmocka_unit_test(a_frame_does_not_depend_on_earlier_frames),
        cmocka_unit_test(a_draw_of_several_batches_equals_its_parts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
