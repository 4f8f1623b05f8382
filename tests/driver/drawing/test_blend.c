/* Tests blending, logic ops, write masks, multiple render targets, and the order of primitives. */
#include <math.h>

#include "tests/driver/draw.h"

enum {
    FACTOR_COUNT = VK_BLEND_FACTOR_SRC_ALPHA_SATURATE + 1,
    OP_COUNT = VK_BLEND_OP_MAX + 1,
};

static const vec4 source = {0.75f, 0.125f, 0.5f, 0.875f}, stored = {0.2f, 0.8f, 0.4f, 0.6f},
                  constant = {0.25f, 0.625f, 1, 0.375f};

/* From SRC_COLOR on, each odd factor is one minus the one before it. */
static float factor_value(VkBlendFactor factor, int channel)
{
    const float values[] = {
        0,         source[channel],   stored[channel], source[3],
        stored[3], constant[channel], constant[3],     channel == 3 ? 1 : fminf(source[3], 1 - stored[3])};
    return factor % 2 ? 1 - values[factor / 2] : values[factor / 2];
}

static vec4 blended(VkPipelineColorBlendAttachmentState blend)
{
    vec4 result = {0};
    for (int i = 0; i < 4; i++) {
        float s = source[i] * factor_value(i < 3 ? blend.srcColorBlendFactor : blend.srcAlphaBlendFactor, i);
        float d = stored[i] * factor_value(i < 3 ? blend.dstColorBlendFactor : blend.dstAlphaBlendFactor, i);
        const float results[OP_COUNT] = {s + d, s - d, d - s, fminf(source[i], stored[i]),
                                         fmaxf(source[i], stored[i])};
        result[i] = results[i < 3 ? blend.colorBlendOp : blend.alphaBlendOp];
    }
    return result;
}

/* Each factor comes in all four places under an op that uses factors. Then come MIN and MAX. */
static VkPipelineColorBlendAttachmentState blend_of_row(int row)
{
    bool uses_factors = row < FACTOR_COUNT;
    return (VkPipelineColorBlendAttachmentState){true,
                                                 row % FACTOR_COUNT,
                                                 (row + 4) % FACTOR_COUNT,
                                                 uses_factors ? row % 3 : 3 + row % 2,
                                                 (row + 7) % FACTOR_COUNT,
                                                 (row + 13) % FACTOR_COUNT,
                                                 uses_factors ? (row + 1) % 3 : 4 - row % 2,
                                                 0xf};
}

static const vec4 *read_bytes(gpu *g, gpu_image *image)
{
    const uint8_t *bytes = gpu_read_image(g, image, 0);
    vec4 *pixels = arena_array(&g->memory, vec4, PIXELS);
    for (int i = 0; i < 4 * PIXELS; i++)
        pixels[i / 4][i % 4] = bytes[i];
    return pixels;
}

static vec4 to_bytes(vec4 color)
{
    for (int i = 0; i < 4; i++)
        color[i] = 255 * CLAMP(color[i], 0, 1);
    return color;
}

/* Tilewave blends in floats and rounds once; other drivers round their factors too. */
static float byte_tolerance(const gpu *g)
{
    return g->is_tilewave ? 0.51f : 2;
}

static void every_factor_and_op_blends(void **state)
{
    gpu *g = *state;
    enum {
        ROWS = FACTOR_COUNT + 2
    };
    gpu_image *floats = draw_new_target(g, VK_FORMAT_R32G32B32A32_SFLOAT),
              *bytes = draw_new_target(g, VK_FORMAT_R8G8B8A8_UNORM);
    draw_begin_pass(g, (pass_info){.colors = {{floats, .clear = stored}, {bytes, .clear = stored}}});
    for (int row = 0; row < ROWS; row++) {
        pipeline_info info = draw_default_pipeline();
        info.fragment =
            FRAGMENT_PRELUDE "layout(location = 1) out vec4 second; void main() { result = second = shade; }";
        info.blend[0] = blend_of_row(row);
        info.blend[1] = blend_of_row(ROWS - 1 - row);
        info.dynamic.dynamicStateCount = row % 2;
        info.dynamic.pDynamicStates = &(VkDynamicState){VK_DYNAMIC_STATE_BLEND_CONSTANTS};
        info.blend_constants = row % 2 ? BLANK : constant;
        draw_use_pipeline(g, info);
        if (row % 2)
            vkCmdSetBlendConstants(g->commands, (const float *)&constant);
        draw_rectangle(g, (VkRect2D){{0, row}, {WIDTH, 1}}, 0, source);
    }
    expect_picture(draw_end(g, floats), 1e-5f, y < ROWS ? blended(blend_of_row(y)) : stored);
    expect_picture(read_bytes(g, bytes), byte_tolerance(g),
                   to_bytes(y < ROWS ? blended(blend_of_row(ROWS - 1 - y)) : stored));
}

static pipeline_info over_pipeline(void)
{
    pipeline_info info = draw_adding_pipeline();
    info.blend[0].dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA;
    return info;
}

static void fixed_point_targets_clamp_the_source_first(void **state)
{
    gpu *g = *state;
    gpu_image *target = draw_new_target(g, VK_FORMAT_R8G8B8A8_UNORM);
    draw_begin_pass(g, (pass_info){.colors = {{target, .clear = stored}}});
    draw_use_pipeline(g, over_pipeline());
    draw_rectangle(g, WHOLE_TARGET, 0, (vec4){-1, 5, 0.2f, -3});
    vkCmdEndRenderPass(g->commands);
    expect_picture(read_bytes(g, target), byte_tolerance(g), to_bytes(stored + (vec4){0, 1, 0.2f, 0}));
}

static void an_inverted_factor_reaches_two_on_a_signed_target(void **state)
{
    gpu *g = *state;
    gpu_image *target = draw_new_target(g, VK_FORMAT_R8G8B8A8_SNORM);
    draw_begin_pass(g, (pass_info){.colors = {{target, .clear = {40 / 127.0f, 0, 0, 1}}}});
    draw_use_pipeline(g, over_pipeline());
    draw_rectangle(g, WHOLE_TARGET, 0, (vec4){0, 0, 0, -1});
    vkCmdEndRenderPass(g->commands);
    expect_picture(read_bytes(g, target), 0, (vec4){80});
}

static void a_second_source_gives_factors(void **state)
{
    gpu *g = *state;
    gpu_image *target = draw_new_target(g, VK_FORMAT_R32G32B32A32_SFLOAT);
    draw_begin_pass(g, (pass_info){.colors = {{target, .clear = stored}}});
    pipeline_info info = draw_adding_pipeline();
    info.fragment = FRAGMENT_PRELUDE "layout(location = 0, index = 1) out vec4 second;"
                                     "void main() { result = shade; second = vec4(2, 3, 4, 5); }";
    info.blend[0].srcColorBlendFactor = VK_BLEND_FACTOR_SRC1_COLOR;
    info.blend[0].dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC1_ALPHA;
    info.blend[0].srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC1_COLOR;
    info.blend[0].dstAlphaBlendFactor = VK_BLEND_FACTOR_SRC1_ALPHA;
    draw_use_pipeline(g, info);
    draw_rectangle(g, WHOLE_TARGET, 0, source);
    expect_picture(draw_end(g, target), 1e-5f, source * (vec4){2, 3, 4, -4} + stored * (vec4){-4, -4, -4, 5});
}

/* The source's bits are 0011 and the target's 0101, so each op leaves its own number. Green is masked. */
static void every_logic_op_combines_bits_and_turns_blending_off(void **state)
{
    gpu *g = *state;
    gpu_image *bytes = draw_new_target(g, VK_FORMAT_R8G8B8A8_UNORM);
    draw_begin_pass(g, (pass_info){.colors = {{bytes, .clear = BLANK + 0x55 / 255.0f}}});
    pipeline_info info = draw_adding_pipeline();
    info.blend[0].colorWriteMask &= ~VK_COLOR_COMPONENT_G_BIT;
    info.uses_logic_op = true;
    for (int op = 0; op <= VK_LOGIC_OP_SET; op++) {
        info.logic_op = op;
        draw_use_pipeline(g, info);
        draw_rectangle(g, (VkRect2D){{op * WIDTH / 16, 0}, {WIDTH / 16, HEIGHT}}, 0, BLANK + 0x33 / 255.0f);
    }
    vkCmdEndRenderPass(g->commands);
    expect_picture(read_bytes(g, bytes), 0,
                   (vec4){1, 0, 1, 1} * (float)(0x11 * (int)(16 * x / WIDTH)) + (vec4){0, 0x55});
}

static void srgb_targets_blend_in_linear_light(void **state)
{
    gpu *g = *state;
    gpu_image *target = draw_new_target(g, VK_FORMAT_R8G8B8A8_SRGB);
    draw_begin_pass(
        g, (pass_info){.colors = {{target, .clear = {1, 0, 0.21586f, 0}}}}); /* blue is stored as 128 */
    draw_use_pipeline(g, over_pipeline());
    draw_rectangle(g, WHOLE_TARGET, 0, (vec4){0, 0.002f, 0, 0.6f});
    vkCmdEndRenderPass(g->commands);
    const vec4 expected = {1.055f * powf(0.4f, 1 / 2.4f) - 0.055f, 12.92f * 0.002f,
                           1.055f * powf(0.4f * 0.21586f, 1 / 2.4f) - 0.055f, 0.6f};
    expect_picture(read_bytes(g, target), byte_tolerance(g) + 0.1f, to_bytes(expected));
}

static void a_target_without_alpha_blends_as_opaque(void **state)
{
    gpu *g = *state;
    gpu_image *target = draw_new_target(g, VK_FORMAT_R32_SFLOAT);
    draw_begin_pass(g, (pass_info){.colors = {{target, .clear = {0.5f}}}});
    pipeline_info info = over_pipeline();
    info.blend[0].srcColorBlendFactor = VK_BLEND_FACTOR_DST_ALPHA;
    draw_use_pipeline(g, info);
    draw_rectangle(g, WHOLE_TARGET, 0, (vec4){2, 0, 0, 0.75f});
    const float *reds = draw_end(g, target);
    for (int i = 0; i < PIXELS; i++)
        assert_float_equal(reds[i], 2.125f, 1e-5f);
}

/* The middle slot is empty, and the packed target shares each word among its channels. */
static void write_masks_keep_the_other_channels(void **state)
{
    gpu *g = *state;
    gpu_image *floats = draw_new_target(g, VK_FORMAT_R32G32B32A32_SFLOAT),
              *packed = draw_new_target(g, VK_FORMAT_R5G6B5_UNORM_PACK16);
    draw_begin_pass(g, (pass_info){.colors = {{.image = floats}, {0}, {packed, .clear = {1, 1, 1, 1}}}});
    for (int mask = 0; mask < 16; mask++) {
        pipeline_info info = draw_default_pipeline();
        info.fragment = FRAGMENT_PRELUDE
            "layout(location = 2) out vec4 third; void main() { result = shade; third = vec4(0); }";
        info.blend[0].colorWriteMask = mask;
        info.blend[2].colorWriteMask = 15 - mask;
        draw_use_pipeline(g, info);
        draw_rectangle(g, (VkRect2D){{5 * mask, 0}, {5, HEIGHT}}, 0, (vec4){1, 2, 4, 8});
    }
    const vec4 *pixels = draw_end(g, floats);
    const uint16_t *words = gpu_read_image(g, packed, 0);
    foreach_pixel(x, y)
    {
        int mask = x / 5;
        expect_pixel(pixels, x, y, 1e-5f, (vec4){mask & 1, mask & 2, mask & 4, mask & 8});
        assert_int_equal(words[y * WIDTH + x],
                         (mask & 1 ? 0xf800 : 0) | (mask & 2 ? 0x07e0 : 0) | (mask & 4 ? 0x001f : 0));
    }
}

/* With source minus destination, exchanging any two neighbours in the order changes a pixel. The rectangles
 * crowd around a corner where four tiles meet, and come in several draws, with a large one now and then. */
static void overlapping_primitives_blend_in_order(void **state)
{
    gpu *g = *state;
    enum {
        COUNT = 6000,
        DRAWS = 3
    };
    uint64_t seed = 2;
    vertex *vertices = arena_array(&g->memory, vertex, 6 * COUNT);
    vec4 *expected = arena_array(&g->memory, vec4, PIXELS);
    for (int i = 0; i < COUNT; i++) {
        VkRect2D r = {{60 + test_random(&seed) % 6, 60 + test_random(&seed) % 6},
                      {1 + test_random(&seed) % 3, 1 + test_random(&seed) % 3}};
        if (i % 500 == 250)
            r = WHOLE_TARGET;
        vec4 color = {test_random(&seed) % 1000, i % 256, 0, 1};
        draw_make_rectangle(vertices + 6 * i, r, 0, color);
        for (uint32_t j = 0; j < r.extent.width * r.extent.height; j++) {
            vec4 *pixel =
                &expected[(r.offset.y + j / r.extent.width) * WIDTH + r.offset.x + j % r.extent.width];
            *pixel = color - *pixel;
        }
    }
    gpu_image *target = draw_begin(g);
    pipeline_info info = draw_adding_pipeline();
    info.fragment = FRAGMENT_PRELUDE "void main() { result = round(shade); }";
    info.blend[0].colorBlendOp = info.blend[0].alphaBlendOp = VK_BLEND_OP_SUBTRACT;
    draw_use_pipeline(g, info);
    for (int i = 0; i < DRAWS; i++)
        draw_vertices(g, vertices + i * 6 * COUNT / DRAWS, 6 * COUNT / DRAWS);
    expect_picture(draw_end(g, target), 0, expected[y * WIDTH + x]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST(every_factor_and_op_blends),
        GPU_TEST(an_inverted_factor_reaches_two_on_a_signed_target),
        GPU_TEST(a_second_source_gives_factors),
        GPU_TEST(every_logic_op_combines_bits_and_turns_blending_off),
        GPU_TEST(fixed_point_targets_clamp_the_source_first),
        GPU_TEST(srgb_targets_blend_in_linear_light),
        GPU_TEST(a_target_without_alpha_blends_as_opaque),
        GPU_TEST(write_masks_keep_the_other_channels),
        GPU_TEST(overlapping_primitives_blend_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
