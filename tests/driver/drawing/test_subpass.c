/* Tests render passes from vkCreateRenderPass2: feedback loops, view masks for each subpass, and imageless
 * framebuffers. */
#include "tests/driver/draw.h"

static const VkFormat floats = VK_FORMAT_R32G32B32A32_SFLOAT;
static const VkAttachmentReference2 only = {.sType = VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_2,
                                            .layout = VK_IMAGE_LAYOUT_GENERAL,
                                            .aspectMask = VK_IMAGE_ASPECT_COLOR_BIT};

static gpu_image *new_target(gpu *g, uint32_t layers)
{
    gpu_image *image = gpu_new_image(g, (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D,
                                                            .format = floats,
                                                            .extent = {WIDTH, HEIGHT, 1},
                                                            .arrayLayers = layers,
                                                            .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                                                                     VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT});
    gpu_transition(g, image, only.layout);
    return image;
}

static VkSubpassDescription2 subpass_of(uint32_t view_mask, uint32_t input_count)
{
    return *INFO(VkSubpassDescription2, SUBPASS_DESCRIPTION_2, .viewMask = view_mask,
                 .inputAttachmentCount = input_count, .pInputAttachments = &only, .colorAttachmentCount = 1,
                 .pColorAttachments = &only);
}

/* Begins a pass that clears the target to blue, and whose last subpass depends on its first. */
static VkImageView begin(gpu *g, const gpu_image *target, const VkSubpassDescription2 *subpasses,
                         uint32_t count)
{
    const VkPipelineStageFlags stages =
        VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT | VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT;
    const VkAttachmentDescription2 *description =
        INFO(VkAttachmentDescription2, ATTACHMENT_DESCRIPTION_2, .format = floats, .samples = 1,
             .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR, .initialLayout = only.layout, .finalLayout = only.layout);
    const VkSubpassDependency2 *dependency =
        INFO(VkSubpassDependency2, SUBPASS_DEPENDENCY_2, .dstSubpass = count - 1, .srcStageMask = stages,
             .dstStageMask = stages, .srcAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
             .dstAccessMask = VK_ACCESS_INPUT_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
             .dependencyFlags = VK_DEPENDENCY_BY_REGION_BIT);
    CHECK(
        vkCreateRenderPass2(g->device,
                            INFO(VkRenderPassCreateInfo2, RENDER_PASS_CREATE_INFO_2, .attachmentCount = 1,
                                 .pAttachments = description, .subpassCount = count, .pSubpasses = subpasses,
                                 .dependencyCount = 1, .pDependencies = dependency),
                            NULL, &g->pass));
    gpu_own(g, g->pass, (PFN_vkVoidFunction)vkDestroyRenderPass);
    g->color_count = 1;

    const void *kinds =
        INFO(VkFramebufferAttachmentsCreateInfo, FRAMEBUFFER_ATTACHMENTS_CREATE_INFO,
             .attachmentImageInfoCount = 1,
             .pAttachmentImageInfos =
                 INFO(VkFramebufferAttachmentImageInfo, FRAMEBUFFER_ATTACHMENT_IMAGE_INFO,
                      .usage = target->info.usage, .width = WIDTH, .height = HEIGHT,
                      .layerCount = target->info.arrayLayers, .viewFormatCount = 1, .pViewFormats = &floats));
    VkFramebuffer framebuffer =
        GPU_CREATE(g, Framebuffer,
                   INFO(VkFramebufferCreateInfo, FRAMEBUFFER_CREATE_INFO, .pNext = kinds,
                        .flags = VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT, .renderPass = g->pass,
                        .attachmentCount = 1, .width = WIDTH, .height = HEIGHT, .layers = 1));
    VkImageViewType type = target->info.arrayLayers > 1 ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
    VkImageView view = gpu_new_view(g, target, (VkImageViewCreateInfo){.viewType = type});
    const void *views = INFO(VkRenderPassAttachmentBeginInfo, RENDER_PASS_ATTACHMENT_BEGIN_INFO,
                             .attachmentCount = 1, .pAttachments = &view);
    vkCmdBeginRenderPass2(g->commands,
                          INFO(VkRenderPassBeginInfo, RENDER_PASS_BEGIN_INFO, .pNext = views,
                               .renderPass = g->pass, .framebuffer = framebuffer, .renderArea = WHOLE_TARGET,
                               .clearValueCount = 1, .pClearValues = &(VkClearValue){{{0, 0, 1, 1}}}),
                          INFO(VkSubpassBeginInfo, SUBPASS_BEGIN_INFO));
    return view;
}

static void bind_input(gpu *g, VkImageView view)
{
    VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT, 1,
                                            VK_SHADER_STAGE_FRAGMENT_BIT, NULL};
    VkDescriptorSet set;
    draw_new_sets(g, &(VkDescriptorSetLayoutCreateInfo){.bindingCount = 1, .pBindings = &binding}, 1, &set);
    draw_write_descriptor(g, set, 0, 0,
                          (descriptor){binding.descriptorType, .image = {NULL, view, only.layout}});
    vkCmdBindDescriptorSets(g->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, g->layout, 0, 1, &set, 0, NULL);
}

#define INPUT "layout(input_attachment_index = 0, binding = 0) uniform subpassInput before;"

/* The first draw reads the load op's clear, and each later one what a barrier has let through. */
static void a_subpass_reads_its_own_attachment(void **state)
{
    gpu *g = *state;
    gpu_image *target = new_target(g, 1);
    VkSubpassDescription2 subpass = subpass_of(0, 1);
    bind_input(g, begin(g, target, &subpass, 1));
    draw_everywhere(g, FRAGMENT_OUTPUT INPUT
                    "void main() { result = 2 * subpassLoad(before) + gl_FragCoord.x; }");
    for (int i = 0; i < 2; i++) {
        vkCmdPipelineBarrier(g->commands, VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                             VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, VK_DEPENDENCY_BY_REGION_BIT, 1,
                             INFO(VkMemoryBarrier, MEMORY_BARRIER,
                                  .srcAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
                                  .dstAccessMask = VK_ACCESS_INPUT_ATTACHMENT_READ_BIT),
                             0, NULL, 0, NULL);
        vkCmdDraw(g->commands, 3, 1, 0, 0);
    }
    expect_picture(draw_end(g, target), 0, 8 * BLUE + 7 * (x + 0.5f));
}

/* The second subpass loads view 1 and clears view 2. No subpass has view 3. */
static void each_view_is_cleared_at_its_own_first_use(void **state)
{
    gpu *g = *state;
    gpu_image *target = new_target(g, 4);
    vkCmdClearColorImage(g->commands, target->handle, target->layout, &(VkClearColorValue){{0, 1, 0, 1}}, 1,
                         &target->whole);
    gpu_barrier(g);
    VkImageView view =
        begin(g, target, (VkSubpassDescription2[]){subpass_of(1 | 2, 0), subpass_of(2 | 4, 1)}, 2);
    draw_everywhere(g, FRAGMENT_OUTPUT "void main() { result = vec4(1, 0, 0, 1); }");
    vkCmdNextSubpass2(g->commands, INFO(VkSubpassBeginInfo, SUBPASS_BEGIN_INFO),
                      INFO(VkSubpassEndInfo, SUBPASS_END_INFO));
    bind_input(g, view);
    pipeline_info info =
        draw_screen_pipeline(FRAGMENT_OUTPUT INPUT "void main() { result = 3 * subpassLoad(before); }");
    info.subpass = 1;
    draw_use_pipeline(g, info);
    vkCmdDraw(g->commands, 3, 1, 0, 0);
    vkCmdEndRenderPass2(g->commands, INFO(VkSubpassEndInfo, SUBPASS_END_INFO));

    const vec4 *layers = gpu_read_image(g, target, 0), expected[] = {RED, 3 * RED, 3 * BLUE, GREEN};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        expect_picture(layers + i * PIXELS, 0, expected[i]);
}

static void a_pass_without_attachments_shades_its_area(void **state)
{
    gpu *g = *state;
    const VkRect2D area = {{60, 3}, {7, 66}};
    gpu_buffer counter = gpu_new_buffer(g, NULL, sizeof(uint32_t));
    draw_bind(
        g, &(descriptor){VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, .buffer = {counter.handle, 0, VK_WHOLE_SIZE}}, 1);
    draw_begin_pass(g, (pass_info){.area = area});
    pipeline_info info = draw_screen_pipeline("layout(binding = 0) buffer counter { uint count; };"
                                              "void main() { atomicAdd(count, 1); }");
    info.scissor = area;
    draw_use_pipeline(g, info);
    vkCmdDraw(g->commands, 3, 1, 0, 0);
    vkCmdEndRenderPass(g->commands);
    gpu_run(g);
    assert_int_equal(*(const uint32_t *)counter.data, 7 * 66);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST(a_subpass_reads_its_own_attachment),
        GPU_TEST(each_view_is_cleared_at_its_own_first_use),
        GPU_TEST(a_pass_without_attachments_shades_its_area),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
