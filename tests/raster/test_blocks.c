/* Large triangles are drawn as whole blocks, with kernels of their own once those are due, and hierarchical
 * depth drops some untested. Through a scissor too low for a block, the same triangles are drawn as quads. */
#include <stdlib.h>

#include "raster/device.h"
#include "raster/program/program.h"
#include "raster/tile/blocks.h"
#include "tests/raster/canvas.h"

enum {
    LAYERS = 40,
    VERTICES = 6,
    LOW = RASTER_BLOCK_SIZE - 1,
};

static raster_box random_box(uint64_t *random)
{
    int32_t v[4];
    for (unsigned i = 0; i < 4; i++)
        v[i] = (int32_t)(test_random(random) % RASTER_TILE_SIZE);
    return (raster_box){MIN(v[0], v[1]), MIN(v[2], v[3]), MAX(v[0], v[1]), MAX(v[2], v[3])};
}

static void sets_of_blocks_match_their_definitions(void **state)
{
    (void)state;
    uint64_t random = 1;
    for (unsigned round = 0; round < 500; round++) {
        raster_box box = random_box(&random);
        int32_t per_x = (int32_t)(test_random(&random) % 9) - 4,
                per_y = (int32_t)(test_random(&random) % 9) - 4;
        int32_t constant = -per_x * box.left - per_y * box.top;
        for (unsigned i = 0; i < RASTER_TILE_BLOCKS; i++) {
            raster_box block = raster_box_of_block(i), common = raster_box_intersect(box, block);
            assert_int_equal(raster_blocks_touching(box) >> i & 1, !raster_box_is_empty(common));
            assert_int_equal(raster_blocks_within(box) >> i & 1, !memcmp(&common, &block, sizeof block));
            assert_int_equal(raster_blocks_on_side(constant, per_x, per_y) >> i & 1,
                             constant + per_x * block.left + per_y * block.top >= 0);
        }
    }
}

/* Two triangles. Layers are level or tilted, and their few depths make for ties, at 0 and 1 too. */
static canvas_vertex *random_layer(canvas *c, uint64_t *random)
{
    canvas_vertex *vertices = arena_array(&c->arena, canvas_vertex, VERTICES);
    float depth = (float)(test_random(random) % 6) / 5, tilt = test_random(random) % 2 ? 0.3f : 0;
    for (canvas_vertex *v = vertices; v < vertices + VERTICES; v++) {
        float w = tilt > 0 ? test_random_float(random, 1, 2) : 1;
        v->position[0] = w * test_random_float(random, -3, 3);
        v->position[1] = w * test_random_float(random, -3, 3);
        v->position[2] = w * (depth + tilt * test_random_float(random, -1, 1));
        v->position[3] = w;
        for (unsigned k = 0; k < 4; k++)
            v->color[k] = test_random_float(random, 0, 1);
    }
    return vertices;
}

static raster_fixed_state random_state(uint64_t *random, VkCompareOp usual)
{
    raster_fixed_state state = canvas_state();
    state.depth_test = state.depth_write = true;
    uint64_t kind = test_random(random) % 12;
    state.depth_compare = kind == 0   ? VK_COMPARE_OP_ALWAYS
                          : kind == 1 ? VK_COMPARE_OP_GREATER_OR_EQUAL
                                      : usual;
    if (kind == 2) {
        state.blend[0] = canvas_blend(VK_BLEND_FACTOR_SRC_ALPHA, VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA);
        state.depth_write = false;
    }
    return state;
}

static uint64_t draw_layers(canvas *c, uint64_t seed, uint32_t scissor_height)
{
    uint64_t random = seed;
    VkCompareOp usual = seed % 2 ? VK_COMPARE_OP_GREATER_OR_EQUAL : VK_COMPARE_OP_LESS_OR_EQUAL;
    canvas_begin(c);
    for (unsigned layer = 0; layer < LAYERS; layer++) {
        raster_fixed_state state = random_state(&random, usual);
        bool has_holes = test_random(&random) % 4 == 0 && state.depth_compare == VK_COMPARE_OP_LESS_OR_EQUAL;
        const canvas_vertex *vertices = random_layer(c, &random);
        for (uint32_t y = 0; y < CANVAS_HEIGHT; y += scissor_height) {
            state.scissors[0] = (VkRect2D){{0, (int32_t)y}, {CANVAS_WIDTH, scissor_height}};
            canvas_draw(c, has_holes ? c->holes : c->solid, &state, vertices, VERTICES, NULL, 0);
        }
    }
    canvas_end(c);
    return canvas_hash(c);
}

static bool has_block_variant(const raster_program *program)
{
    for (const raster_kernel *kernel = program->kernels[IR_STAGE_FRAGMENT].kernels; kernel;
         kernel = kernel->next) {
        if (kernel->block_variant)
            return true;
    }
    return false;
}

static void blocks_equal_quads_before_and_after_their_kernels_are_due(void **state)
{
    (void)state;
    static const char *const cpus[] = {NULL, "sse4"};
    for (size_t i = 0; i < COUNT_OF(cpus); i++) {
        canvas *c = canvas_create("2", cpus[i]);
        for (uint64_t seed = 0; seed < 40; seed++) {
            assert_int_equal(draw_layers(c, seed, CANVAS_HEIGHT), draw_layers(c, seed, LOW));
            assert_true(seed > 0 || !has_block_variant(c->solid));
        }
        assert_true(has_block_variant(c->solid));
        assert_true(has_block_variant(c->holes));
        canvas_destroy(c);
    }
}

/* Triangles from a pixel to a tile across, some of them cut by a scissor or by the canvas's edge. */
static uint64_t draw_scattered(const char *threads, const char *debug, uint64_t seed, bool *has_scan_kernel)
{
    enum {
        DRAWS = 12,
        COUNT = 3 * 150
    };
    setenv("TILEWAVE_DEBUG", debug, true);
    canvas *c = canvas_create(threads, seed % 2 ? "sse4" : NULL);
    canvas_begin(c);
    for (unsigned draw = 0; draw < DRAWS; draw++) {
        raster_fixed_state state = random_state(&seed, VK_COMPARE_OP_LESS_OR_EQUAL);
        if (draw % 3 == 0)
            state.scissors[0] = (VkRect2D){{(int32_t)draw + 5, 7}, {150 + draw, 101}};
        canvas_vertex *v = arena_array(&c->arena, canvas_vertex, COUNT);
        for (unsigned i = 0; i < COUNT; i++) {
            float reach = i % 3 ? 0.01f * (float)(1 << draw % 7) : 1.1f;
            for (unsigned k = 0; k < 4; k++) {
                v[i].position[k] =
                    k < 2    ? (i % 3 ? v[i - 1].position[k] : 0) + test_random_float(&seed, -reach, reach)
                    : k == 2 ? test_random_float(&seed, 0, 1)
                             : 1;
                v[i].color[k] = test_random_float(&seed, 0, 1);
            }
        }
        canvas_draw(c, draw % 4 == 3 ? c->holes : c->solid, &state, v, COUNT, NULL, 0);
    }
    canvas_end(c);
    *has_scan_kernel = false;
    for (const raster_kernel *kernel = c->device->early_z_kernels.kernels; kernel; kernel = kernel->next)
        *has_scan_kernel |= kernel->source.key->takes_boxes && kernel->code;
    uint64_t hash = canvas_hash(c);
    canvas_destroy(c);
    return hash;
}

static void the_scan_kernel_and_bands_change_no_bit(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 4; seed++) {
        bool has_scan_kernel;
        uint64_t plain = draw_scattered("1", "tier=interp", seed, &has_scan_kernel);
        assert_false(has_scan_kernel);
        assert_int_equal(draw_scattered("24", "tier=interp", seed, &has_scan_kernel), plain);
        assert_int_equal(draw_scattered(seed % 2 ? "1" : "9", seed > 2 ? "blocks" : "blocks,tier=jit", seed,
                                        &has_scan_kernel),
                         plain);
        assert_true(has_scan_kernel);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sets_of_blocks_match_their_definitions),
        cmocka_unit_test(blocks_equal_quads_before_and_after_their_kernels_are_due),
        cmocka_unit_test(the_scan_kernel_and_bands_change_no_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
