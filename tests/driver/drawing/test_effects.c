/* Stippled and smooth lines, advanced blending, the units of depth bias, and shaders that order or add to
 * memory. */
#include "tests/driver/draw.h"

static void use_lines(gpu *g, VkLineRasterizationMode mode, uint16_t pattern)
{
    pipeline_info info = draw_default_pipeline();
    info.assembly.topology = VK_PRIMITIVE_TOPOLOGY_LINE_STRIP;
    info.rasterization.pNext =
        INFO(VkPipelineRasterizationLineStateCreateInfo, PIPELINE_RASTERIZATION_LINE_STATE_CREATE_INFO,
             .lineRasterizationMode = mode, .stippledLineEnable = pattern != 0, .lineStippleFactor = 2,
             .lineStipplePattern = pattern);
    draw_use_pipeline(g, info);
}

static void a_stipple_runs_on_along_a_strip(void **state)
{
    gpu *g = *state;
    const uint16_t pattern = 0x31d7;
    const VkLineRasterizationMode modes[] = {VK_LINE_RASTERIZATION_MODE_BRESENHAM,
                                             VK_LINE_RASTERIZATION_MODE_RECTANGULAR};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        gpu_image *target = draw_begin(g);
        use_lines(g, modes[i], pattern);
        draw_vertices(g,
                      (vertex[]){draw_vertex(0, 9.5f, 0, RED), draw_vertex(13, 9.5f, 0, RED),
                                 draw_vertex(WIDTH, 9.5f, 0, RED)},
                      3);
        expect_picture(draw_end(g, target), 0, y == 9 && pattern >> x / 2 % 16 & 1 ? RED : BLANK);
    }
}

static void a_smooth_line_puts_its_coverage_in_alpha(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    gpu_image *target = draw_begin(g);
    use_lines(g, VK_LINE_RASTERIZATION_MODE_RECTANGULAR_SMOOTH, 0);
    draw_vertices(g, (vertex[]){draw_vertex(0, 9.75f, 0, RED), draw_vertex(WIDTH, 9.75f, 0, RED)}, 2);
    expect_picture(draw_end(g, target), 1e-4f,
                   y == 9    ? (vec4){1, 0, 0, 0.75f}
                   : y == 10 ? (vec4){1, 0, 0, 0.25f}
                             : BLANK);
}

/* The source is (0.8, 0.4, 0.2) at half alpha, over an opaque (0.5, 0.25, 1). */
static void advanced_ops_mix_as_image_editors_do(void **state)
{
    gpu *g = *state;
    static const struct {
        VkBlendOp op;
        vec4 mixed;
    } cases[] = {{VK_BLEND_OP_MULTIPLY_EXT, {0.4f, 0.1f, 0.2f, 1}},
                 {VK_BLEND_OP_SCREEN_EXT, {0.9f, 0.55f, 1, 1}},
                 {VK_BLEND_OP_OVERLAY_EXT, {0.8f, 0.2f, 1, 1}},
                 {VK_BLEND_OP_COLORBURN_EXT, {0.375f, 0, 1, 1}},
                 {VK_BLEND_OP_DIFFERENCE_EXT, {0.3f, 0.15f, 0.8f, 1}},
                 {VK_BLEND_OP_HSL_COLOR_EXT, {0.7095f, 0.3095f, 0.1095f, 1}}};
    const vec4 below = {0.5f, 0.25f, 1, 1};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        gpu_image *target = draw_new_target(g, VK_FORMAT_R32G32B32A32_SFLOAT);
        draw_begin_pass(g, (pass_info){.colors = {{target, .clear = below}}});
        pipeline_info info = draw_adding_pipeline();
        info.blend[0].colorBlendOp = info.blend[0].alphaBlendOp = cases[i].op;
        draw_use_pipeline(g, info);
        draw_rectangle(g, WHOLE_TARGET, 0, (vec4){0.4f, 0.2f, 0.1f, 0.5f});
        expect_picture(draw_end(g, target), 1e-5f, (cases[i].mixed + below) / 2);
    }
}

static void depth_bias_can_be_a_plain_float(void **state)
{
    gpu *g = *state;
    gpu_image *target = draw_new_target(g, VK_FORMAT_D32_SFLOAT);
    draw_begin_pass(g, (pass_info){.depth = {target}});
    pipeline_info info = draw_default_pipeline();
    info.fragment = NULL;
    info.depth.depthTestEnable = info.depth.depthWriteEnable = info.rasterization.depthBiasEnable = true;
    info.depth.depthCompareOp = VK_COMPARE_OP_ALWAYS;
    info.vertex = "layout(location = 0) in vec4 position; layout(location = 1) in vec4 color; void main() { "
                  "gl_Position = position * color; }";
    info.rasterization.depthBiasConstantFactor = 0.125f;
    info.rasterization.pNext = INFO(VkDepthBiasRepresentationInfoEXT, DEPTH_BIAS_REPRESENTATION_INFO_EXT,
                                    .depthBiasRepresentation = VK_DEPTH_BIAS_REPRESENTATION_FLOAT_EXT);
    draw_use_pipeline(g, info);
    draw_rectangle(g, WHOLE_TARGET, 0.5f, (vec4){1, 1, 1, 1});
    assert_true(((const float *)draw_end(g, target))[PIXELS / 2] == 0.625f);
}

/* Each of many tiny triangles on one pixel folds its number into a word, so only one order gives the result.
 */
static void interlocked_shaders_run_in_drawing_order(void **state)
{
    gpu *g = *state;
    const uint32_t triangles = 100;
    gpu_buffer word = gpu_new_buffer(g, NULL, sizeof(uint32_t));
    draw_bind(g, &(descriptor){VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, .buffer = {word.handle, 0, VK_WHOLE_SIZE}},
              1);
    gpu_image *target = draw_begin(g);
    pipeline_info info = draw_screen_pipeline(
        "#extension GL_ARB_fragment_shader_interlock : require\n"
        "layout(pixel_interlock_ordered) in; layout(binding = 0) coherent buffer b { uint word; "
        "};" FRAGMENT_OUTPUT "void main() { beginInvocationInterlockARB(); word = word * 3 + gl_PrimitiveID; "
        "endInvocationInterlockARB(); result = vec4(0); }");
    info.vertex = "void main() { int i = gl_VertexIndex % 3; gl_Position = vec4(0.03 * vec2(i % 2, i / 2) - "
                  "0.995, 0, 1); }";
    draw_use_pipeline(g, info);
    vkCmdDraw(g->commands, 3 * triangles, 1, 0, 0);
    draw_end(g, target);
    uint32_t expected = 0;
    for (uint32_t i = 0; i < triangles; i++)
        expected = expected * 3 + i;
    assert_int_equal(*(uint32_t *)word.data, expected);
}

static void float_atomics_lose_no_addition(void **state)
{
    gpu *g = *state;
    gpu_buffer sum = gpu_new_buffer(g, &(float){0.5f}, sizeof(float));
    draw_bind(g, &(descriptor){VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, .buffer = {sum.handle, 0, VK_WHOLE_SIZE}},
              1);
    draw_use_compute(g,
                     "#extension GL_EXT_shader_atomic_float : require\n layout(local_size_x = 50) in;"
                     "layout(binding = 0) buffer b { float sum; }; void main() { atomicAdd(sum, 0.25); }",
                     NULL);
    vkCmdDispatch(g->commands, 200, 1, 1);
    gpu_barrier(g);
    gpu_run(g);
    assert_true(*(float *)sum.data == 2500.5f);
}

/* Every invocation adds to both halves of the texel. */
static void a_64_bit_texel_is_changed_whole(void **state)
{
    gpu *g = *state;
    gpu_image *image = gpu_new_image(g, (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D,
                                                            .format = VK_FORMAT_R64_UINT,
                                                            .extent = {3, 1, 1},
                                                            .usage = VK_IMAGE_USAGE_STORAGE_BIT});
    gpu_write_image(g, image, 0, (uint64_t[]){1, 0x700000009, 0}, sizeof(uint64_t[3]));
    gpu_transition(g, image, VK_IMAGE_LAYOUT_GENERAL);
    VkImageView view = gpu_new_view(g, image, (VkImageViewCreateInfo){.viewType = VK_IMAGE_VIEW_TYPE_2D});
    draw_bind(g, &(descriptor){VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, .image = {NULL, view, image->layout}}, 1);
    draw_use_compute(
        g,
        "#extension GL_EXT_shader_image_int64 : require\n#extension GL_ARB_gpu_shader_int64 : require\n"
        "layout(local_size_x = 50) in; layout(binding = 0, r64ui) uniform u64image2D i; void main() {"
        "imageAtomicAdd(i, ivec2(0), 0x180000000ul);"
        "if (gl_GlobalInvocationID.x == 0) imageStore(i, ivec2(2, 0), imageLoad(i, ivec2(1, 0)) * 2ul); }",
        NULL);
    vkCmdDispatch(g->commands, 200, 1, 1);
    assert_memory_equal(gpu_read_image(g, image, 0),
                        ((uint64_t[]){1 + 10000 * 0x180000000, 0x700000009, 0xe00000012}),
                        sizeof(uint64_t[3]));
}

/* Each draw samples what the one before has left in the same pixel. */
static void an_attachment_can_be_sampled_in_its_own_pass(void **state)
{
    gpu *g = *state;
    const VkImageLayout loop = VK_IMAGE_LAYOUT_ATTACHMENT_FEEDBACK_LOOP_OPTIMAL_EXT;
    const VkFormat format = VK_FORMAT_R32G32B32A32_SFLOAT;
    gpu_image *image = gpu_new_image(
        g, (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D,
                               .format = format,
                               .extent = {WIDTH, HEIGHT, 1},
                               .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT |
                                        VK_IMAGE_USAGE_ATTACHMENT_FEEDBACK_LOOP_BIT_EXT});
    descriptor texture = draw_texture(g, image, (VkImageViewCreateInfo){.viewType = VK_IMAGE_VIEW_TYPE_2D},
                                      (VkSamplerCreateInfo){0});
    gpu_transition(g, image, texture.image.imageLayout = loop);
    draw_bind(g, &texture, 1);
    const VkSubpassDependency barrier = {0,
                                         0,
                                         VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                                         VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT,
                                         VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
                                         VK_ACCESS_SHADER_READ_BIT,
                                         VK_DEPENDENCY_BY_REGION_BIT | VK_DEPENDENCY_FEEDBACK_LOOP_BIT_EXT};
    VkRenderPass pass = GPU_CREATE(
        g, RenderPass,
        INFO(VkRenderPassCreateInfo, RENDER_PASS_CREATE_INFO, .attachmentCount = 1,
             .pAttachments = &(VkAttachmentDescription){.format = format,
                                                        .samples = 1,
                                                        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                                        .initialLayout = loop,
                                                        .finalLayout = loop},
             .subpassCount = 1,
             .pSubpasses = &(VkSubpassDescription){.colorAttachmentCount = 1,
                                                   .pColorAttachments = &(VkAttachmentReference){0, loop}},
             .dependencyCount = 1, .pDependencies = &barrier));
    g->color_count = 1;
    draw_begin_pass_with(g, pass, &texture.image.imageView, &(VkClearValue){.color = {{1, 2, 3, 4}}}, 1, 1,
                         &(pass_info){0});
    pipeline_info info = draw_screen_pipeline(
        FRAGMENT_OUTPUT "layout(binding = 0) uniform sampler2D self;"
                        "void main() { result = 2 * texelFetch(self, ivec2(gl_FragCoord), 0); }");
    info.flags = VK_PIPELINE_CREATE_COLOR_ATTACHMENT_FEEDBACK_LOOP_BIT_EXT;
    draw_use_pipeline(g, info);
    for (int i = 0; i < 3; i++) {
        vkCmdPipelineBarrier(g->commands, barrier.srcStageMask, barrier.dstStageMask, barrier.dependencyFlags,
                             1,
                             INFO(VkMemoryBarrier, MEMORY_BARRIER, .srcAccessMask = barrier.srcAccessMask,
                                  .dstAccessMask = barrier.dstAccessMask),
                             0, NULL, 0, NULL);
        vkCmdDraw(g->commands, 3, 1, 0, 0);
    }
    expect_picture(draw_end(g, image), 0, (vec4){8, 16, 24, 32});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST(a_stipple_runs_on_along_a_strip),
        GPU_TEST(a_smooth_line_puts_its_coverage_in_alpha),
        GPU_TEST(advanced_ops_mix_as_image_editors_do),
        GPU_TEST_RECENT(depth_bias_can_be_a_plain_float),
        GPU_TEST(interlocked_shaders_run_in_drawing_order),
        GPU_TEST(float_atomics_lose_no_addition),
        GPU_TEST(a_64_bit_texel_is_changed_whole),
        GPU_TEST_RECENT(an_attachment_can_be_sampled_in_its_own_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
