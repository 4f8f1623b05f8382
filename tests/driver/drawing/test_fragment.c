/* Tests the handling of fragments: the depth test, discard, helper lanes and derivatives. */
#include <math.h>

#include "tests/driver/draw.h"

static const float rounding = 1e-5f;
static const VkFormat depth_formats[] = {VK_FORMAT_D32_SFLOAT, VK_FORMAT_D16_UNORM};

typedef struct targets {
    gpu_image *color, *depth;
} targets;

static targets begin_with_depth(gpu *g, VkFormat format, float clear)
{
    targets t = {draw_new_target(g, VK_FORMAT_R32G32B32A32_SFLOAT), draw_new_target(g, format)};
    draw_begin_pass(g, (pass_info){.colors = {{.image = t.color}}, .depth = {t.depth, .clear = {clear}}});
    return t;
}

/* The depths, as the first component of a picture. */
static const vec4 *read_depths(gpu *g, gpu_image *depth)
{
    const void *texels = gpu_read_image(g, depth, 0);
    vec4 *pixels = arena_array(&g->memory, vec4, PIXELS);
    for (int i = 0; i < PIXELS; i++)
        pixels[i][0] = depth->info.format == VK_FORMAT_D16_UNORM ? ((const uint16_t *)texels)[i] / 65535.0f
                                                                 : ((const float *)texels)[i];
    return pixels;
}

/* Row band y / 4 has one op, with depth writes in the lower half. Its three parts are less than, equal to and
 * greater than the stored depth, which are bits 0, 1 and 2 of a VkCompareOp. */
static void every_compare_op_tests_and_writes(void **state)
{
    gpu *g = *state;
    static const float depths[] = {0.2f, 0.4f, 0.6f};
    for (size_t i = 0; i < COUNT_OF(depth_formats); i++) {
        targets t = begin_with_depth(g, depth_formats[i], 1);
        pipeline_info info = draw_default_pipeline();
        draw_use_pipeline(g, info);
        draw_rectangle(g, WHOLE_TARGET, depths[1], BLUE);
        for (int band = 0; band < HEIGHT / 4; band++) {
            info.depth.depthCompareOp = band % 8;
            info.depth.depthWriteEnable = band >= 8;
            info.depth.depthTestEnable = band < 16;
            draw_use_pipeline(g, info);
            for (int part = 0; part < 3; part++)
                draw_rectangle(g, (VkRect2D){{27 * part, 4 * band}, {27, 4}}, depths[part], RED);
        }
        const vec4 *colors = draw_end(g, t.color), *stored = read_depths(g, t.depth);
        foreach_pixel(x, y)
        {
            int band = y / 4, part = x / 27;
            bool tested = band < 16, passes = !tested || (band % 8) >> part & 1;
            expect_pixel(colors, x, y, rounding, passes ? RED : BLUE);
            expect_pixel(stored, x, y, rounding, (vec4){depths[tested && passes && band >= 8 ? part : 1]});
        }
    }
}

static void the_nearest_of_many_small_rectangles_wins(void **state)
{
    gpu *g = *state;
    enum {
        COUNT = 6000
    };
    uint64_t seed = 1;
    vertex *vertices = arena_array(&g->memory, vertex, 6 * COUNT);
    vec4 *nearest = arena_array(&g->memory, vec4, PIXELS);
    for (int i = 0; i < COUNT; i++) {
        VkRect2D r = {{test_random(&seed) % (WIDTH - 3), test_random(&seed) % (HEIGHT - 3)},
                      {1 + i % 4, 1 + i / 4 % 4}};
        float closeness = (1 + i * 2473 % COUNT) / 8192.0f; /* all different */
        draw_make_rectangle(vertices + 6 * i, r, 1 - closeness, (vec4){closeness});
        for (uint32_t j = 0; j < r.extent.width * r.extent.height; j++) {
            vec4 *pixel =
                &nearest[(r.offset.y + j / r.extent.width) * WIDTH + r.offset.x + j % r.extent.width];
            (*pixel)[0] = fmaxf((*pixel)[0], closeness);
        }
    }
    targets t = begin_with_depth(g, VK_FORMAT_D32_SFLOAT, 1);
    draw_use_pipeline(g, draw_default_pipeline());
    draw_vertices(g, vertices, 6 * COUNT);
    expect_picture(draw_end(g, t.color), rounding, nearest[y * WIDTH + x]);
}

static void bias_moves_depth_by_a_constant_and_by_slope(void **state)
{
    gpu *g = *state;
    const float constant = 2000, slope_factor = 3, slope = 0.25f / WIDTH;
    const float units[] = {0x1p-24f, 1 / 65535.0f}; /* for floats, that of depths from a half to one */
    for (size_t i = 0; i < COUNT_OF(depth_formats); i++) {
        targets t = begin_with_depth(g, depth_formats[i], 1);
        for (int band = 0; band < 3; band++) {
            pipeline_info info = draw_default_pipeline();
            info.rasterization.depthBiasEnable = band > 0;
            info.rasterization.depthBiasConstantFactor = constant;
            info.rasterization.depthBiasSlopeFactor = slope_factor;
            info.dynamic.dynamicStateCount = band != 1;
            info.dynamic.pDynamicStates = &(VkDynamicState){VK_DYNAMIC_STATE_DEPTH_BIAS};
            draw_use_pipeline(g, info);
            if (band != 1)
                vkCmdSetDepthBias(g->commands, -constant, 0, -slope_factor);
            vertex vertices[6];
            draw_make_rectangle(vertices, (VkRect2D){{0, 24 * band}, {WIDTH, 24}}, 0, RED);
            for (size_t j = 0; j < COUNT_OF(vertices); j++)
                vertices[j].position[2] = vertices[j].position[0] < 0 ? 0.5f : 0.75f;
            draw_vertices(g, vertices, COUNT_OF(vertices));
        }
        vkCmdEndRenderPass(g->commands);
        const float bias = constant * units[i] + slope_factor * slope, biases[] = {0, bias, -bias};
        /* Vulkan lets a fixed-point format's unit be up to twice its step; Tilewave's is the step. */
        float tolerance = i == 0 ? 2e-6f : g->is_tilewave ? units[i] : (constant + 1) * units[i];
        expect_picture(read_depths(g, t.depth), tolerance,
                       (vec4){0.5f + (x + 0.5f) * slope + biases[y / 24]});
    }
}

static void a_shader_replaces_depth(void **state)
{
    gpu *g = *state;
    for (size_t i = 0; i < COUNT_OF(depth_formats); i++) {
        targets t = begin_with_depth(g, depth_formats[i], 0.5f);
        pipeline_info info = draw_default_pipeline();
        info.fragment =
            FRAGMENT_PRELUDE "void main() { result = shade; gl_FragDepth = gl_FragCoord.x / 128; }";
        draw_use_pipeline(g, info);
        draw_rectangle(g, WHOLE_TARGET, 0.9f, RED);
        expect_picture(draw_end(g, t.color), rounding, x < 64 ? RED : BLANK);
        expect_picture(read_depths(g, t.depth), rounding, (vec4){fminf((x + 0.5f) / 128, 0.5f)});
    }
}

static void discard_writes_nothing_unless_the_tests_are_early(void **state)
{
    gpu *g = *state;
    for (int early = 0; early < 2; early++) {
        targets t = begin_with_depth(g, VK_FORMAT_D32_SFLOAT, 1);
        draw_everywhere(g,
                        arena_printf(&g->memory,
                                     "%s" FRAGMENT_OUTPUT "void drop_if(bool b) { if (b) discard; }"
                                     "void main() { result = vec4(1, 0, 0, 1); ivec2 p = ivec2(gl_FragCoord);"
                                     "  for (int i = 0; i < p.x %% 7; i++) drop_if(i == p.y %% 5); }",
                                     early ? "layout(early_fragment_tests) in;" : ""));
        expect_picture(draw_end(g, t.color), 0, y % 5 < x % 7 ? BLANK : RED);
        expect_picture(read_depths(g, t.depth), 0, (vec4){!early && y % 5 < x % 7});
    }
}

static void derivatives_are_differences_in_a_quad(void **state)
{
    gpu *g = *state;
    gpu_image *target = draw_begin(g);
    draw_everywhere(
        g, FRAGMENT_OUTPUT
        "void main() { vec2 p = floor(gl_FragCoord.xy); float v = p.x * p.x * p.y;"
        "  result = vec4(dFdxFine(v), dFdyFine(v), dFdxCoarse(3 * p.x + p.y), fwidth(2 * p.x - 5 * p.y)); }");
    expect_picture(draw_end(g, target), 0, (vec4){(2 * (x & ~1) + 1) * y, x * x, 3, 7});
}

/* Each triangle covers one pixel, so its other three lanes are helpers, and each has a gradient of its own.
 */
static void helper_lanes_feed_derivatives_and_write_nothing(void **state)
{
    gpu *g = *state;
    vertex *vertices = arena_array(&g->memory, vertex, 3 * PIXELS), *end = vertices;
    foreach_pixel(x, y)
    {
        if ((x + y) % 3 == 0)
            continue;
        *end++ = draw_vertex(x + 0.25f, y + 0.25f, 0, BLANK);
        *end++ = draw_vertex(x + 1.25f, y + 0.25f, 0, (vec4){x / 16.0f});
        *end++ = draw_vertex(x + 0.25f, y + 1.25f, 0, (vec4){y / 16.0f});
    }
    gpu_image *target = draw_begin(g);
    pipeline_info info = draw_adding_pipeline();
    info.fragment = FRAGMENT_PRELUDE
        "void main() { float helper = float(gl_HelperInvocation);"
        "  result = vec4(dFdx(shade.x), dFdy(shade.x), abs(dFdxFine(helper)), 1 + helper); }";
    draw_use_pipeline(g, info);
    draw_vertices(g, vertices, end - vertices);
    expect_picture(draw_end(g, target), 1e-3f, (x + y) % 3 ? (vec4){x / 16.0f, y / 16.0f, 1, 1} : BLANK);
}

static void fragments_that_fail_the_depth_test_still_feed_derivatives(void **state)
{
    gpu *g = *state;
    targets t = begin_with_depth(g, VK_FORMAT_D32_SFLOAT, 1);
    draw_everywhere(g, FRAGMENT_OUTPUT
                    "void main() { if (int(gl_FragCoord.x) % 2 == 0) discard; result = vec4(0, 0, 1, 1); }");
    draw_everywhere(g, FRAGMENT_OUTPUT
                    "void main() { float sum = 0; for (int i = 0; i < int(gl_FragCoord.x); i++) sum += 2;"
                    "  result = vec4(dFdx(sum), 0, 0, 0); }");
    expect_picture(draw_end(g, t.color), 0, x % 2 ? BLUE : (vec4){2});
}

/* A slanted plane has depths at every fraction of the depth format's step. Each layer must be in front of the
 * one before. */
static void one_unit_of_bias_wins_every_pixel(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    static const struct {
        VkFormat format;
        int layers;
    } cases[] = {{VK_FORMAT_X8_D24_UNORM_PACK32, 4}, {VK_FORMAT_D16_UNORM, 2}};
    uint64_t random = 1;
    for (unsigned round = 0; round < 24; round++) {
        int layers = cases[round % 2].layers;
        float z = test_random_float(&random, 0.2f, 0.8f), per_x = test_random_float(&random, -0.1f, 0.1f);
        targets t = begin_with_depth(g, cases[round % 2].format, 1);
        pipeline_info info = draw_adding_pipeline();
        info.rasterization.depthBiasEnable = true;
        info.dynamic.dynamicStateCount = 1;
        info.dynamic.pDynamicStates = &(VkDynamicState){VK_DYNAMIC_STATE_DEPTH_BIAS};
        draw_use_pipeline(g, info);
        vertex vertices[6];
        draw_make_rectangle(vertices, WHOLE_TARGET, 0, RED);
        for (vertex *v = vertices; v < vertices + COUNT_OF(vertices); v++)
            v->position[2] = z + per_x * v->position[0] + 0.07f * v->position[1];
        for (int layer = 0; layer < layers; layer++) {
            vkCmdSetDepthBias(g->commands, (float)-layer, 0, 0);
            draw_vertices(g, vertices, COUNT_OF(vertices));
        }
        expect_picture(draw_end(g, t.color), 0, (float)layers * RED);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST(every_compare_op_tests_and_writes),
        GPU_TEST(the_nearest_of_many_small_rectangles_wins),
        GPU_TEST(bias_moves_depth_by_a_constant_and_by_slope),
        GPU_TEST(a_shader_replaces_depth),
        GPU_TEST(discard_writes_nothing_unless_the_tests_are_early),
        GPU_TEST(derivatives_are_differences_in_a_quad),
        GPU_TEST(helper_lanes_feed_derivatives_and_write_nothing),
        GPU_TEST(fragments_that_fail_the_depth_test_still_feed_derivatives),
        GPU_TEST(one_unit_of_bias_wins_every_pixel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
