/* Hi-Z culls the scan kernel's boxes by limits that it measures in the depth buffer. The interpreter has no
 * scan kernel, and so draws the same triangles without that. */
#include <stdlib.h>

#include "tests/raster/canvas.h"

enum {
    DRAWS = 10,
    VERTICES = 3 * 400, /* in a draw */
};

/* Triangles of about 200 pixels, some tilted. Their depths cluster round a few values, 0 and 1 among them,
 * and differ by about a level of the depth format. */
static const canvas_vertex *random_debris(canvas *c, uint64_t *random, float level)
{
    canvas_vertex *vertices = arena_array(&c->arena, canvas_vertex, VERTICES);
    for (canvas_vertex *v = vertices; v < vertices + VERTICES; v += 3) {
        float x = test_random_float(random, -1, 1), y = test_random_float(random, -1, 1);
        float depth = (x < -0.6f ? 0 : x > 0.6f ? 1 : 0.5f) + level * test_random_float(random, -3, 3);
        float tilt = test_random(random) % 8 ? 0 : 0.002f, shade = test_random_float(random, 0, 1);
        for (unsigned i = 0; i < 3; i++)
            v[i] = (canvas_vertex){{x + test_random_float(random, -0.25f, 0.25f),
                                    y + test_random_float(random, -0.35f, 0.35f),
                                    depth + test_random_float(random, -tilt, tilt), 1},
                                   {shade, x, y, 1}};
    }
    return vertices;
}

static uint64_t draw_debris(canvas *c, VkFormat format, VkCompareOp compare)
{
    uint64_t random = format + compare;
    bool is_reversed = compare == VK_COMPARE_OP_GREATER || compare == VK_COMPARE_OP_GREATER_OR_EQUAL;
    canvas_set_depth(c, format, is_reversed ? 0 : 1);
    canvas_begin(c);
    for (unsigned draw = 0; draw < DRAWS; draw++) {
        raster_fixed_state state = canvas_state();
        state.depth_test = true;
        state.depth_write = draw % 4 != 3;
        state.depth_compare = draw == DRAWS / 2 ? VK_COMPARE_OP_ALWAYS : compare;
        const float level = format == VK_FORMAT_D16_UNORM ? 0x1p-16f : 0x1p-24f;
        canvas_draw(c, c->solid, &state, random_debris(c, &random, level), VERTICES, NULL, 0);
    }
    canvas_end(c);
    return canvas_hash(c);
}

static uint64_t draw_with(const char *debug, const char *cpu, VkFormat format, VkCompareOp compare)
{
    setenv("TILEWAVE_DEBUG", debug, true);
    canvas *c = canvas_create("1", cpu);
    uint64_t hash = draw_debris(c, format, compare);
    canvas_destroy(c);
    return hash;
}

static void culling_boxes_changes_no_bit_in_any_format_or_direction(void **state)
{
    (void)state;
    static const VkFormat formats[] = {VK_FORMAT_D16_UNORM, VK_FORMAT_X8_D24_UNORM_PACK32,
                                       VK_FORMAT_D32_SFLOAT};
    static const VkCompareOp compares[] = {VK_COMPARE_OP_LESS, VK_COMPARE_OP_LESS_OR_EQUAL,
                                           VK_COMPARE_OP_GREATER, VK_COMPARE_OP_GREATER_OR_EQUAL};
    for (size_t f = 0; f < COUNT_OF(formats); f++) {
        for (size_t k = 0; k < COUNT_OF(compares); k++)
            assert_int_equal(
                draw_with("blocks,tier=jit", (f + k) % 2 ? "sse4" : NULL, formats[f], compares[k]),
                draw_with("tier=interp", NULL, formats[f], compares[k]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(culling_boxes_changes_no_bit_in_any_format_or_direction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
