/* Tests the stencil test, depth bounds and depth clamping, and the count of the samples that pass. */
#include "tests/driver/draw.h"

enum {
    REFERENCE = 0x35,
    COMPARE_MASK = 0x7e,
    WRITE_MASK = 0xf7,
    OP_COUNT = VK_STENCIL_OP_DECREMENT_AND_WRAP + 1,
};

static const VkRect2D left_half = {{0, 0}, {WIDTH / 2, HEIGHT}};
static const char discards_odd_rows[] =
    FRAGMENT_PRELUDE "void main() { if (int(gl_FragCoord.y) % 2 == 1) discard; result = shade; }";

typedef struct targets {
    gpu_image *color, *depth;
} targets;

/* The stencil starts as zeros. */
static targets begin(gpu *g, VkFormat format, float depth)
{
    targets t = {draw_new_target(g, VK_FORMAT_R32G32B32A32_SFLOAT), draw_new_target(g, format)};
    draw_begin_pass(
        g, (pass_info){.colors = {{.image = t.color}}, .depth = {.image = t.depth, .clear = {depth}}});
    return t;
}

static pipeline_info stencil_pipeline(VkStencilOpState face)
{
    pipeline_info info = draw_default_pipeline();
    info.depth.stencilTestEnable = true;
    info.depth.front = info.depth.back = face;
    return info;
}

/* Reads one aspect of an image whose depth is a float. */
static const vec4 *read_values(gpu *g, gpu_image *image, VkImageAspectFlags aspect)
{
    const void *data = gpu_read_aspect(g, image, 0, aspect);
    vec4 *values = arena_array(&g->memory, vec4, PIXELS);
    for (int i = 0; i < PIXELS; i++)
        values[i][0] =
            aspect == VK_IMAGE_ASPECT_DEPTH_BIT ? ((const float *)data)[i] : ((const uint8_t *)data)[i];
    return values;
}

static uint8_t stencil_at(int x)
{
    static const uint8_t values[] = {0,    1,  REFERENCE - 2, REFERENCE - 1, REFERENCE, REFERENCE + 0x80,
                                     0x47, 255};
    return values[x % COUNT_OF(values)];
}

/* Every pair of a compare op and a stencil op has a row, and the faces differ in each. */
static VkStencilOpState face_of_row(int y, bool is_front)
{
    int n = is_front ? y : y + 27;
    return (VkStencilOpState){.failOp = (n + 3) % OP_COUNT,
                              .passOp = n % OP_COUNT,
                              .compareOp = n / OP_COUNT % 8,
                              .compareMask = is_front ? COMPARE_MASK : 255,
                              .writeMask = is_front ? 255 : WRITE_MASK,
                              .reference = REFERENCE + !is_front};
}

static bool passes(VkStencilOpState face, unsigned stored)
{
    unsigned left = face.reference & face.compareMask, right = stored & face.compareMask;
    return face.compareOp & (left < right ? 1 : left == right ? 2 : 4);
}

static uint8_t updated(VkStencilOpState face, int stored)
{
    const int results[OP_COUNT] = {
        stored,  0,          (int)face.reference, MIN(stored + 1, 255), MAX(stored - 1, 0),
        ~stored, stored + 1, stored - 1};
    return (results[passes(face, stored) ? face.passOp : face.failOp] & face.writeMask) |
           (stored & ~face.writeMask);
}

static void set_face(gpu *g, VkStencilFaceFlags which, VkStencilOpState face)
{
    vkCmdSetStencilOp(g->commands, which, face.failOp, face.passOp, face.depthFailOp, face.compareOp);
}

static void every_op_of_each_face_tests_and_updates(void **state)
{
    gpu *g = *state;
    uint8_t before[PIXELS];
    foreach_pixel(x, y) before[y * WIDTH + x] = stencil_at(x);
    targets t = {draw_new_target(g, VK_FORMAT_R32G32B32A32_SFLOAT), draw_new_target(g, VK_FORMAT_S8_UINT)};
    gpu_write_image(g, t.depth, 0, before, sizeof before);
    draw_begin_pass(g,
                    (pass_info){.colors = {{.image = t.color}}, .depth = {.image = t.depth, .keep = true}});
    pipeline_info info = stencil_pipeline(face_of_row(0, true));
    info.depth.back = face_of_row(0, false);
    info.rasterization.frontFace = VK_FRONT_FACE_CLOCKWISE;
    info.dynamic.dynamicStateCount = 1;
    info.dynamic.pDynamicStates = &(VkDynamicState){VK_DYNAMIC_STATE_STENCIL_OP};
    draw_use_pipeline(g, info);
    for (int y = 0; y < HEIGHT; y++) {
        set_face(g, VK_STENCIL_FACE_FRONT_BIT, face_of_row(y, true));
        set_face(g, VK_STENCIL_FACE_BACK_BIT, face_of_row(y, false));
        vertex vertices[12];
        draw_make_rectangle(vertices, (VkRect2D){{0, y}, {WIDTH / 2, 1}}, 0, RED);
        for (int i = 0; i < 6; i++) { /* its mirror image faces the other way */
            vertices[6 + i] = vertices[i];
            vertices[6 + i].position[0] *= -1;
        }
        draw_vertices(g, vertices, COUNT_OF(vertices));
    }
    expect_picture(draw_end(g, t.color), 0,
                   passes(face_of_row(y, x < WIDTH / 2), stencil_at(x)) ? RED : BLANK);
    expect_picture(read_values(g, t.depth, VK_IMAGE_ASPECT_STENCIL_BIT), 0,
                   (vec4){updated(face_of_row(y, x < WIDTH / 2), stencil_at(x))});
}

static void a_discarded_fragment_marks_neither_a_pass_nor_a_failure(void **state)
{
    gpu *g = *state;
    for (int discards = 0; discards < 2; discards++) {
        targets t = begin(g, VK_FORMAT_D32_SFLOAT_S8_UINT, 1);
        draw_use_pipeline(g, draw_default_pipeline());
        draw_rectangle(g, left_half, 0.25f, BLUE);
        pipeline_info info =
            stencil_pipeline((VkStencilOpState){.passOp = VK_STENCIL_OP_INCREMENT_AND_WRAP,
                                                .depthFailOp = VK_STENCIL_OP_DECREMENT_AND_WRAP,
                                                .compareOp = VK_COMPARE_OP_ALWAYS,
                                                .writeMask = 255});
        info.fragment = discards ? discards_odd_rows : info.fragment;
        draw_use_pipeline(g, info);
        draw_rectangle(g, WHOLE_TARGET, 0.5f, RED);
        expect_picture(draw_end(g, t.color), 0, x < WIDTH / 2 ? BLUE : discards && y % 2 ? BLANK : RED);
        expect_picture(read_values(g, t.depth, VK_IMAGE_ASPECT_STENCIL_BIT), 0,
                       (vec4){discards && y % 2 ? 0
                              : x < WIDTH / 2   ? 255
                                                : 1});
    }
}

static void a_shader_replaces_the_reference(void **state)
{
    gpu *g = *state;
    targets t = begin(g, VK_FORMAT_D24_UNORM_S8_UINT, 1);
    pipeline_info info = stencil_pipeline((VkStencilOpState){
        .passOp = VK_STENCIL_OP_REPLACE, .compareOp = VK_COMPARE_OP_ALWAYS, .writeMask = 255});
    info.fragment = "#extension GL_ARB_shader_stencil_export : require\n" FRAGMENT_PRELUDE
                    "void main() { result = shade; gl_FragStencilRefARB = 5 * int(gl_FragCoord.x); }";
    draw_use_pipeline(g, info);
    draw_rectangle(g, WHOLE_TARGET, 0, RED);
    expect_picture(draw_end(g, t.color), 0, RED);
    expect_picture(read_values(g, t.depth, VK_IMAGE_ASPECT_STENCIL_BIT), 0, (vec4){5 * x % 256});
}

static void depth_bounds_look_at_the_stored_depth(void **state)
{
    static const VkFormat formats[] = {VK_FORMAT_D16_UNORM, VK_FORMAT_D24_UNORM_S8_UINT,
                                       VK_FORMAT_D32_SFLOAT};
    gpu *g = *state;
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        targets t = begin(g, formats[i], 1);
        pipeline_info info = draw_default_pipeline();
        info.fragment = NULL;
        info.blend[0].colorWriteMask = 0;
        draw_use_pipeline(g, info);
        for (int band = 0; band < 8; band++)
            draw_rectangle(g, (VkRect2D){{10 * band, 0}, {10, HEIGHT}}, band / 8.0f, BLUE);
        info = draw_default_pipeline();
        info.depth.depthTestEnable = false;
        info.depth.depthBoundsTestEnable = true;
        info.depth.minDepthBounds = 2 / 8.0f;
        info.depth.maxDepthBounds = 5 / 8.0f;
        draw_use_pipeline(g, info);
        draw_rectangle(g, WHOLE_TARGET, 0.9f, RED);
        expect_picture(draw_end(g, t.color), 0, x >= 20 && x < 60 ? RED : BLANK);
    }
}

/* The shader's depth is x / 32 - 1. */
static const vec4 *depths_from_shader(gpu *g, bool clamps)
{
    targets t = begin(g, VK_FORMAT_D32_SFLOAT, 1);
    pipeline_info info = draw_default_pipeline();
    info.fragment =
        FRAGMENT_PRELUDE "void main() { result = shade; gl_FragDepth = floor(gl_FragCoord.x) / 32 - 1; }";
    info.depth.depthCompareOp = VK_COMPARE_OP_ALWAYS;
    info.rasterization.depthClampEnable = clamps;
    info.viewport.minDepth = 0.75f;
    info.viewport.maxDepth = 0.25f;
    draw_use_pipeline(g, info);
    draw_rectangle(g, WHOLE_TARGET, 0.5f, RED);
    vkCmdEndRenderPass(g->commands);
    return read_values(g, t.depth, VK_IMAGE_ASPECT_DEPTH_BIT);
}

static void depth_is_clamped_to_the_viewport_or_else_to_one(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    expect_picture(depths_from_shader(g, true), 0, (vec4){CLAMP(x / 32.0f - 1, 0.25f, 0.75f)});
    expect_picture(depths_from_shader(g, false), 0, (vec4){CLAMP(x / 32.0f - 1, 0, 1)});
}

static void an_unrestricted_depth_is_kept_as_it_is(void **state)
{
    expect_picture(depths_from_shader(*state, false), 0, (vec4){x / 32.0f - 1});
}

static void bias_stops_at_its_clamp(void **state)
{
    gpu *g = *state;
    targets t = begin(g, VK_FORMAT_D32_SFLOAT, 1);
    pipeline_info info = draw_default_pipeline();
    info.rasterization.depthBiasEnable = true;
    info.dynamic.dynamicStateCount = 1;
    info.dynamic.pDynamicStates = &(VkDynamicState){VK_DYNAMIC_STATE_DEPTH_BIAS};
    draw_use_pipeline(g, info);
    vkCmdSetDepthBias(g->commands, -0x1p22f, -0.125f, 0);
    draw_rectangle(g, left_half, 0.5f, RED);
    vkCmdSetDepthBias(g->commands, 0x1p22f, 0.0625f, 0);
    draw_rectangle(g, WHOLE_TARGET, 0.5f, RED);
    vkCmdEndRenderPass(g->commands);
    expect_picture(read_values(g, t.depth, VK_IMAGE_ASPECT_DEPTH_BIT), 0,
                   (vec4){x < WIDTH / 2 ? 0.375f : 0.5625f});
}

/* The last rectangle occludes all the others, whose samples must still be counted. */
static void a_query_counts_what_passes_every_test(void **state)
{
    gpu *g = *state;
    pipeline_info infos[4] = {draw_default_pipeline(), draw_default_pipeline(), draw_default_pipeline(),
                              draw_default_pipeline()};
    infos[1].fragment = discards_odd_rows;
    infos[1].depth.depthWriteEnable = infos[2].depth.depthTestEnable = false;
    infos[2].fragment = NULL;
    infos[2].blend[0].colorWriteMask = 0;
    const float depths[] = {0.5f, 0.75f, 0.75f, 0.25f};
    const uint32_t expected[] = {PIXELS / 2, PIXELS / 4, PIXELS, PIXELS};
    uint32_t counts[COUNT_OF(expected)];
    VkQueryPool pool = GPU_CREATE(g, QueryPool,
                                  INFO(VkQueryPoolCreateInfo, QUERY_POOL_CREATE_INFO,
                                       .queryType = VK_QUERY_TYPE_OCCLUSION, .queryCount = COUNT_OF(counts)));
    vkCmdResetQueryPool(g->commands, pool, 0, COUNT_OF(counts));
    targets t = begin(g, VK_FORMAT_D16_UNORM, 1);
    for (uint32_t i = 0; i < COUNT_OF(counts); i++) {
        draw_use_pipeline(g, infos[i]);
        vkCmdBeginQuery(g->commands, pool, i, VK_QUERY_CONTROL_PRECISE_BIT);
        draw_rectangle(g, i ? WHOLE_TARGET : left_half, depths[i], i == 3 ? GREEN : RED);
        vkCmdEndQuery(g->commands, pool, i);
    }
    expect_picture(draw_end(g, t.color), 0, GREEN);
    CHECK(vkGetQueryPoolResults(g->device, pool, 0, COUNT_OF(counts), sizeof counts, counts, sizeof counts[0],
                                0));
    assert_memory_equal(counts, expected, sizeof counts);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST(every_op_of_each_face_tests_and_updates),
        GPU_TEST(a_discarded_fragment_marks_neither_a_pass_nor_a_failure),
        GPU_TEST_WITH(a_shader_replaces_the_reference, "VK_EXT_shader_stencil_export"),
        GPU_TEST(depth_bounds_look_at_the_stored_depth),
        GPU_TEST(depth_is_clamped_to_the_viewport_or_else_to_one),
        GPU_TEST_WITH(an_unrestricted_depth_is_kept_as_it_is, "VK_EXT_depth_range_unrestricted"),
        GPU_TEST(bias_stops_at_its_clamp),
        GPU_TEST(a_query_counts_what_passes_every_test),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
