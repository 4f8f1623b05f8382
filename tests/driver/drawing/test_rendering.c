/* Tests dynamic rendering, with multiview and resolves. */
#include "tests/driver/draw.h"

enum {
    SAMPLES = 4
};

static const VkFormat floats = VK_FORMAT_R32G32B32A32_SFLOAT,
                      depth_and_stencil = VK_FORMAT_D32_SFLOAT_S8_UINT;
static const float rounding = 1e-6f;
/* This rectangle does not reach the last tile. */
static const VkRect2D drawn = {{3, 5}, {70, 50}};

static gpu_image *new_target(gpu *g, VkFormat format, uint32_t samples, uint32_t layers)
{
    VkImageUsageFlags usage = format == depth_and_stencil ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                                          : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    gpu_image *image = gpu_new_image(g, (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D,
                                                            .format = format,
                                                            .extent = {WIDTH, HEIGHT, 1},
                                                            .arrayLayers = layers,
                                                            .samples = samples,
                                                            .usage = usage});
    gpu_transition(g, image, VK_IMAGE_LAYOUT_GENERAL);
    return image;
}

static VkImageView view_of(gpu *g, const gpu_image *image)
{
    return gpu_new_view(g, image, (VkImageViewCreateInfo){.viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY});
}

/* Describes an attachment that is cleared and stored. */
static VkRenderingAttachmentInfo attach(gpu *g, const gpu_image *image, VkClearValue clear)
{
    return *INFO(VkRenderingAttachmentInfo, RENDERING_ATTACHMENT_INFO, .imageView = view_of(g, image),
                 .imageLayout = image->layout, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR, .clearValue = clear);
}

static void resolve_to(gpu *g, VkRenderingAttachmentInfo *info, const gpu_image *image,
                       VkResolveModeFlagBits mode)
{
    info->resolveImageView = view_of(g, image);
    info->resolveImageLayout = image->layout;
    info->resolveMode = mode;
}

static void begin(gpu *g, const VkRenderingAttachmentInfo *color, uint32_t view_mask, VkRenderingFlags flags)
{
    g->color_count = 1;
    vkCmdBeginRendering(g->commands, INFO(VkRenderingInfo, RENDERING_INFO, .flags = flags,
                                          .renderArea = WHOLE_TARGET, .layerCount = 1, .viewMask = view_mask,
                                          .colorAttachmentCount = 1, .pColorAttachments = color));
}

static void use_pipeline(gpu *g, pipeline_info info, const gpu_image *target, uint32_t view_mask)
{
    VkFormat format = target->info.format, depth = format == depth_and_stencil ? format : VK_FORMAT_UNDEFINED;
    info.next = INFO(VkPipelineRenderingCreateInfo, PIPELINE_RENDERING_CREATE_INFO, .viewMask = view_mask,
                     .colorAttachmentCount = !depth, .pColorAttachmentFormats = &format,
                     .depthAttachmentFormat = depth, .stencilAttachmentFormat = depth);
    info.multisample.rasterizationSamples = target->info.samples;
    draw_use_pipeline(g, info);
}

static void clear_to_green(VkCommandBuffer commands, VkRect2D rectangle)
{
    vkCmdClearAttachments(commands, 1, &(VkClearAttachment){VK_IMAGE_ASPECT_COLOR_BIT, 0, {{{0, 1, 0, 1}}}},
                          1, &(VkClearRect){rectangle, 0, 1});
}

/* The resumed part must not clear again, and must see what the suspended part drew although that was not to
 * be stored. */
static void a_suspended_pass_resumes_with_a_secondary_buffer(void **state)
{
    gpu *g = *state;
    const VkRect2D cleared = {{60, 40}, {9, 30}};
    gpu_image *samples = new_target(g, floats, SAMPLES, 1), *target = new_target(g, floats, 1, 1);
    VkRenderingAttachmentInfo color = attach(g, samples, (VkClearValue){{{0, 0, 1, 1}}});
    color.storeOp = VK_ATTACHMENT_STORE_OP_DONT_CARE;
    resolve_to(g, &color, target, VK_RESOLVE_MODE_AVERAGE_BIT);
    begin(g, &color, 0, VK_RENDERING_SUSPENDING_BIT);
    use_pipeline(g, draw_default_pipeline(), samples, 0);
    draw_rectangle(g, drawn, 0, RED);
    vkCmdEndRendering(g->commands);

    begin(g, &color, 0, VK_RENDERING_RESUMING_BIT | VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT);
    const void *formats =
        INFO(VkCommandBufferInheritanceRenderingInfo, COMMAND_BUFFER_INHERITANCE_RENDERING_INFO,
             .flags = VK_RENDERING_RESUMING_BIT, .colorAttachmentCount = 1,
             .pColorAttachmentFormats = &floats, .rasterizationSamples = samples->info.samples);
    VkCommandBuffer primary = draw_begin_secondary(g, (VkCommandBufferInheritanceInfo){.pNext = formats});
    clear_to_green(g->commands, cleared);
    draw_execute_secondary(g, primary);
    vkCmdEndRendering(g->commands);
    expect_picture(gpu_read_image(g, target, 0), rounding,
                   draw_contains(cleared, x, y) ? GREEN
                   : draw_contains(drawn, x, y) ? RED
                                                : BLUE);
}

static void the_view_index_can_be_the_device_index(void **state)
{
    gpu *g = *state;
    const uint32_t second_view = 2;
    gpu_image *target = new_target(g, floats, 1, 2);
    VkRenderingAttachmentInfo color = attach(g, target, (VkClearValue){0});
    begin(g, &color, second_view, 0);
    pipeline_info info = draw_screen_pipeline("#extension GL_EXT_multiview : require\n" FRAGMENT_OUTPUT
                                              "void main() { result = vec4(1, gl_ViewIndex, 0, 1); }");
    info.flags = VK_PIPELINE_CREATE_VIEW_INDEX_FROM_DEVICE_INDEX_BIT;
    use_pipeline(g, info, target, second_view);
    vkCmdDraw(g->commands, 3, 1, 0, 0);
    vkCmdEndRendering(g->commands);
    expect_picture((const vec4 *)gpu_read_image(g, target, 0) + PIXELS, 0, RED);
}

static void each_view_is_drawn_cleared_and_resolved(void **state)
{
    gpu *g = *state;
    const uint32_t views = 1 | 4;
    const VkRect2D cleared = {{0, 50}, {WIDTH, 20}};
    gpu_image *samples = new_target(g, floats, SAMPLES, 3), *target = new_target(g, floats, 1, 3);
    vkCmdClearColorImage(g->commands, target->handle, target->layout, &(VkClearColorValue){{1, 0, 0, 1}}, 1,
                         &target->whole);
    gpu_barrier(g);
    VkRenderingAttachmentInfo color = attach(g, samples, (VkClearValue){{{0, 0, 1, 1}}});
    resolve_to(g, &color, target, VK_RESOLVE_MODE_AVERAGE_BIT);
    begin(g, &color, views, 0);
    pipeline_info info = draw_default_pipeline();
    info.vertex =
        "#extension GL_EXT_multiview : require\n" VERTEX_PRELUDE
        "void main() { gl_Position = position + vec4(gl_ViewIndex / 20.0, 0, 0, 0); shade = color; }";
    info.fragment = "#extension GL_EXT_multiview : require\n" FRAGMENT_PRELUDE
                    "void main() { result = round(shade) * (gl_ViewIndex + 5); }";
    use_pipeline(g, info, samples, views);
    draw_rectangle(g, drawn, 0, RED);
    clear_to_green(g->commands, cleared);
    vkCmdEndRendering(g->commands);

    const vec4 *layers = gpu_read_image(g, target, 0);
    expect_picture(layers + PIXELS, 0, RED);
    for (int view = 0; view <= 2; view += 2)
        expect_picture(layers + view * PIXELS, 0,
                       draw_contains(cleared, x, y)            ? GREEN
                       : draw_contains(drawn, x - 2 * view, y) ? RED * (float)(view + 5)
                                                               : BLUE);
}

/* Sample i of the pixels in `drawn` gets values[i] in every channel, and in its depth and stencil. */
static void draw_samples(gpu *g, const gpu_image *target, const char *fragment, const float values[SAMPLES])
{
    for (unsigned i = 0; i < SAMPLES; i++) {
        pipeline_info info = draw_default_pipeline();
        info.fragment = fragment;
        info.multisample.pSampleMask = &(VkSampleMask){1u << i};
        info.depth.stencilTestEnable = true;
        info.depth.front = info.depth.back = (VkStencilOpState){.passOp = VK_STENCIL_OP_REPLACE,
                                                                .compareOp = VK_COMPARE_OP_ALWAYS,
                                                                .writeMask = UINT8_MAX,
                                                                .reference = (uint32_t)(values[i] * 256)};
        use_pipeline(g, info, target, 0);
        draw_rectangle(g, drawn, values[i], BLANK + values[i]);
    }
}

static void colours_resolve_by_their_format(void **state)
{
    gpu *g = *state;
    static const char plain[] = FRAGMENT_PRELUDE "void main() { result = round(shade * 4) / 4; }";
    static const char integer[] = "layout(location = 0) in vec4 shade; layout(location = 0) out uvec4 result;"
                                  "void main() { result = uvec4(round(shade * 100)); }";
    static const struct {
        VkFormat format;
        const char *fragment;
        uint32_t texel;
    } cases[] = {
        {VK_FORMAT_B8G8R8A8_UNORM, plain, 0x50505050}, /* (64 + 255) / 4 */
        {VK_FORMAT_R8G8B8A8_SRGB, plain, 0x50989898},  /* 5/16 in linear light */
        {VK_FORMAT_R16G16_SFLOAT, plain, 0x35003500},
        {VK_FORMAT_R8G8B8A8_UINT, integer, 0x19191919},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        gpu_image *samples = new_target(g, cases[i].format, SAMPLES, 1);
        gpu_image *target = new_target(g, cases[i].format, 1, 1);
        VkRenderingAttachmentInfo color = attach(g, samples, (VkClearValue){0});
        resolve_to(g, &color, target,
                   cases[i].fragment == plain ? VK_RESOLVE_MODE_AVERAGE_BIT
                                              : VK_RESOLVE_MODE_SAMPLE_ZERO_BIT);
        begin(g, &color, 0, 0);
        draw_samples(g, samples, cases[i].fragment, (float[]){0.25f, 0, 1, 0});
        vkCmdEndRendering(g->commands);
        const uint32_t *texels = gpu_read_image(g, target, 0);
        foreach_pixel(x, y)
            assert_int_equal(texels[y * WIDTH + x], draw_contains(drawn, x, y) ? cases[i].texel : 0);
    }
}

static void depth_and_stencil_resolve_independently(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    static const struct {
        VkResolveModeFlagBits depth_mode, stencil_mode;
        float depth;
        uint8_t stencil;
    } cases[] = {
        {VK_RESOLVE_MODE_SAMPLE_ZERO_BIT, VK_RESOLVE_MODE_MIN_BIT, 0.5f, 32},
        {VK_RESOLVE_MODE_MIN_BIT, VK_RESOLVE_MODE_MAX_BIT, 0.125f, 192},
        {VK_RESOLVE_MODE_MAX_BIT, VK_RESOLVE_MODE_SAMPLE_ZERO_BIT, 0.75f, 128},
        {VK_RESOLVE_MODE_AVERAGE_BIT, VK_RESOLVE_MODE_MAX_BIT, 0.40625f, 192},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        gpu_image *samples = new_target(g, depth_and_stencil, SAMPLES, 1);
        gpu_image *target = new_target(g, depth_and_stencil, 1, 1);
        VkRenderingAttachmentInfo depth = attach(g, samples, (VkClearValue){.depthStencil = {1, 7}});
        resolve_to(g, &depth, target, cases[i].depth_mode);
        VkRenderingAttachmentInfo stencil = depth;
        stencil.resolveMode = cases[i].stencil_mode;
        vkCmdBeginRendering(g->commands,
                            INFO(VkRenderingInfo, RENDERING_INFO, .renderArea = WHOLE_TARGET, .layerCount = 1,
                                 .pDepthAttachment = &depth, .pStencilAttachment = &stencil));
        draw_samples(g, samples, "layout(location = 0) in vec4 shade; void main() {}",
                     (float[]){0.5f, 0.75f, 0.25f, 0.125f});
        vkCmdEndRendering(g->commands);
        const float *depths = gpu_read_aspect(g, target, 0, VK_IMAGE_ASPECT_DEPTH_BIT);
        const uint8_t *stencils = gpu_read_aspect(g, target, 0, VK_IMAGE_ASPECT_STENCIL_BIT);
        foreach_pixel(x, y)
        {
            assert_true(depths[y * WIDTH + x] == (draw_contains(drawn, x, y) ? cases[i].depth : 1));
            assert_int_equal(stencils[y * WIDTH + x], draw_contains(drawn, x, y) ? cases[i].stencil : 7);
        }
    }
}

static VkDeviceMemory bind_lazy_memory(gpu *g, VkImage image)
{
    VkPhysicalDeviceMemoryProperties properties;
    vkGetPhysicalDeviceMemoryProperties(g->physical, &properties);
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(g->device, image, &needs);
    uint32_t type = 31 - __builtin_clz(needs.memoryTypeBits);
    assert_true(properties.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT);
    VkDeviceMemory memory;
    CHECK(vkAllocateMemory(g->device,
                           INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .allocationSize = needs.size,
                                .memoryTypeIndex = type),
                           NULL, &memory));
    gpu_own(g, memory, (PFN_vkVoidFunction)vkFreeMemory);
    CHECK(vkBindImageMemory(g->device, image, memory, 0));
    return memory;
}

static void samples_that_are_not_stored_never_reach_memory(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    gpu_image *target = new_target(g, floats, 1, 1),
              *samples = &(gpu_image){.info = target->info, .whole = target->whole};
    samples->info.samples = VK_SAMPLE_COUNT_4_BIT;
    samples->info.usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT;
    samples->handle = GPU_CREATE(g, Image, &samples->info);
    VkDeviceMemory memory = bind_lazy_memory(g, samples->handle);
    gpu_transition(g, samples, VK_IMAGE_LAYOUT_GENERAL);
    VkRenderingAttachmentInfo color = attach(g, samples, (VkClearValue){0});
    color.storeOp = VK_ATTACHMENT_STORE_OP_NONE;
    resolve_to(g, &color, target, VK_RESOLVE_MODE_AVERAGE_BIT);
    begin(g, &color, 0, 0);
    clear_to_green(g->commands, WHOLE_TARGET);
    use_pipeline(g, draw_default_pipeline(), samples, 0);
    draw_rectangle(g, drawn, 0, RED);
    vkCmdEndRendering(g->commands);
    expect_picture(gpu_read_image(g, target, 0), rounding, draw_contains(drawn, x, y) ? RED : GREEN);
    VkDeviceSize committed;
    vkGetDeviceMemoryCommitment(g->device, memory, &committed);
    assert_int_equal(committed, 0);

    color.storeOp = VK_ATTACHMENT_STORE_OP_STORE;
    begin(g, &color, 0, 0);
    vkCmdEndRendering(g->commands);
    gpu_run(g);
    vkGetDeviceMemoryCommitment(g->device, memory, &committed);
    assert_true(committed >= sizeof(vec4) * PIXELS * SAMPLES);
}

static void a_resolve_command_moves_a_region_to_another_layer(void **state)
{
    gpu *g = *state;
    const VkRect2D moved = {{10, 1}, {69, 67}};
    gpu_image *samples = new_target(g, floats, SAMPLES, 1), *target = new_target(g, floats, 1, 2);
    vkCmdClearColorImage(g->commands, target->handle, target->layout, &(VkClearColorValue){{0, 0, 1, 1}}, 1,
                         &target->whole);
    VkRenderingAttachmentInfo color = attach(g, samples, (VkClearValue){0});
    begin(g, &color, 0, 0);
    draw_samples(g, samples, draw_default_pipeline().fragment, (float[]){0.25f, 0, 1, 0.75f});
    vkCmdEndRendering(g->commands);
    gpu_transition(g, samples, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    gpu_transition(g, target, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    const VkImageResolve2 *region =
        INFO(VkImageResolve2, IMAGE_RESOLVE_2, .srcSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
             .srcOffset = {1, 4, 0}, .dstSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 1},
             .dstOffset = {10, 1, 0}, .extent = {69, 67, 1});
    vkCmdResolveImage2(g->commands,
                       INFO(VkResolveImageInfo2, RESOLVE_IMAGE_INFO_2, .srcImage = samples->handle,
                            .srcImageLayout = samples->layout, .dstImage = target->handle,
                            .dstImageLayout = target->layout, .regionCount = 1, .pRegions = region));
    const vec4 *layers = gpu_read_image(g, target, 0);
    expect_picture(layers, 0, BLUE);
    expect_picture(layers + PIXELS, rounding,
                   !draw_contains(moved, x, y)          ? BLUE
                   : draw_contains(drawn, x - 9, y + 3) ? BLANK + 0.5f
                                                        : BLANK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST(a_suspended_pass_resumes_with_a_secondary_buffer),
        GPU_TEST(the_view_index_can_be_the_device_index),
        GPU_TEST(each_view_is_drawn_cleared_and_resolved),
        GPU_TEST(colours_resolve_by_their_format),
        GPU_TEST(depth_and_stencil_resolve_independently),
        GPU_TEST(samples_that_are_not_stored_never_reach_memory),
        GPU_TEST(a_resolve_command_moves_a_region_to_another_layer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
