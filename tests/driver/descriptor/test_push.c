/* Tests the descriptors whose contents the driver stores itself: push descriptors and inline uniform
 * blocks. */
#include "tests/driver/draw.h"

#define DEVICE_FUNCTION(g, name) ((PFN_##name)vkGetDeviceProcAddr((g)->device, #name))

static const VkDescriptorType storage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                              block = VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;

static void use_layout(gpu *g, VkDescriptorSetLayout layout)
{
    g->layout = GPU_CREATE(g, PipelineLayout,
                           INFO(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1,
                                .pSetLayouts = &layout));
}

static void push_number(gpu *g, uint32_t binding, float number)
{
    descriptor d = draw_storage(g, &number, sizeof number);
    DEVICE_FUNCTION(g, vkCmdPushDescriptorSetKHR)
    (g->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, g->layout, 0, 1,
     INFO(VkWriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstBinding = binding, .descriptorCount = 1,
          .descriptorType = storage, .pBufferInfo = &d.buffer));
}

static void a_push_changes_what_it_names_for_later_draws(void **state)
{
    gpu *g = *state;
    const VkDescriptorSetLayoutBinding bindings[] = {{1, storage, 1, VK_SHADER_STAGE_ALL, NULL},
                                                     {4, storage, 1, VK_SHADER_STAGE_ALL, NULL}};
    VkDescriptorSetLayout layout;
    CHECK(vkCreateDescriptorSetLayout(g->device,
                                      INFO(VkDescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                           .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR,
                                           .bindingCount = 2, .pBindings = bindings),
                                      NULL, &layout));
    use_layout(g, layout);
    VkDescriptorUpdateTemplate update = GPU_CREATE(
        g, DescriptorUpdateTemplate,
        INFO(VkDescriptorUpdateTemplateCreateInfo, DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO,
             .descriptorUpdateEntryCount = 1,
             .pDescriptorUpdateEntries = &(VkDescriptorUpdateTemplateEntry){4, 0, 1, storage, 0, 0},
             .templateType = VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_PUSH_DESCRIPTORS_KHR,
             .descriptorSetLayout = layout, .pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS,
             .pipelineLayout = g->layout));

    gpu_image *target = draw_begin(g);
    pipeline_info info = draw_default_pipeline();
    info.fragment = FRAGMENT_PRELUDE "layout(binding = 1) readonly buffer A { float a; };"
                                     "layout(binding = 4) readonly buffer B { float b; };"
                                     "void main() { result = vec4(a, b, 0, 0); }";
    draw_use_pipeline(g, info);
    push_number(g, 1, 1);
    push_number(g, 4, 2);
    draw_rectangle(g, WHOLE_TARGET, 0, RED);
    descriptor next = draw_storage(g, &(float){4}, sizeof(float));
    PFN_vkCmdPushDescriptorSetWithTemplateKHR push =
        DEVICE_FUNCTION(g, vkCmdPushDescriptorSetWithTemplateKHR);
    push(g->commands, update, g->layout, 0, &next.buffer);
    draw_rectangle(g, (VkRect2D){{0, 0}, {40, HEIGHT}}, 0, RED);
    push_number(g, 1, 3);
    vkDestroyDescriptorSetLayout(g->device, layout, NULL); /* the validation layer needs it for each push */
    draw_rectangle(g, (VkRect2D){{0, 0}, {20, HEIGHT}}, 0, RED);
    expect_picture(draw_end(g, target), 0, (vec4){x < 20 ? 3 : 1, x < 40 ? 4 : 2, 0, 0});
}

static void inline_blocks_take_writes_templates_and_copies(void **state)
{
    gpu *g = *state;
    const VkDescriptorSetLayoutBinding bindings[] = {{0, block, 16, VK_SHADER_STAGE_ALL, NULL},
                                                     {2, block, 8, VK_SHADER_STAGE_ALL, NULL}};
    VkDescriptorSetLayout layout =
        GPU_CREATE(g, DescriptorSetLayout,
                   INFO(VkDescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 2,
                        .pBindings = bindings));
    use_layout(g, layout);
    VkDescriptorPool pool =
        GPU_CREATE(g, DescriptorPool,
                   INFO(VkDescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO,
                        .pNext = INFO(VkDescriptorPoolInlineUniformBlockCreateInfo,
                                      DESCRIPTOR_POOL_INLINE_UNIFORM_BLOCK_CREATE_INFO,
                                      .maxInlineUniformBlockBindings = 4),
                        .maxSets = 2, .poolSizeCount = 1, .pPoolSizes = &(VkDescriptorPoolSize){block, 24}));
    VkDescriptorSetAllocateInfo *one =
        INFO(VkDescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorPool = pool,
             .descriptorSetCount = 1, .pSetLayouts = &layout);
    VkDescriptorSet set, another;
    CHECK(vkAllocateDescriptorSets(g->device, one, &set));
    if (g->is_tilewave)
        assert_int_equal(vkAllocateDescriptorSets(g->device, one, &another), VK_ERROR_OUT_OF_POOL_MEMORY);

    VkDescriptorUpdateTemplate update = GPU_CREATE(
        g, DescriptorUpdateTemplate,
        INFO(VkDescriptorUpdateTemplateCreateInfo, DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO,
             .descriptorUpdateEntryCount = 1,
             .pDescriptorUpdateEntries = &(VkDescriptorUpdateTemplateEntry){2, 0, 8, block, 4, 100},
             .descriptorSetLayout = layout));
    vkUpdateDescriptorSetWithTemplate(g->device, set, update, (float[]){0, 5, 6});
    vkUpdateDescriptorSets(
        g->device, 1,
        INFO(VkWriteDescriptorSet, WRITE_DESCRIPTOR_SET,
             .pNext = INFO(VkWriteDescriptorSetInlineUniformBlock, WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK,
                           .dataSize = 12, .pData = (float[]){2, 3, 4}),
             .dstSet = set, .dstArrayElement = 4, .descriptorCount = 12, .descriptorType = block),
        1,
        INFO(VkCopyDescriptorSet, COPY_DESCRIPTOR_SET, .srcSet = set, .srcBinding = 2, .srcArrayElement = 4,
             .dstSet = set, .descriptorCount = 4));
    vkCmdBindDescriptorSets(g->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, g->layout, 0, 1, &set, 0, NULL);
    gpu_image *target = draw_begin(g);
    draw_everywhere(g, FRAGMENT_OUTPUT "layout(binding = 0) uniform A { vec4 a; };"
                                       "layout(binding = 2) uniform B { vec2 b; };"
                                       "void main() { result = a + 10 * b.x; }");
    expect_picture(draw_end(g, target), 0, (vec4){56, 52, 53, 54});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST(a_push_changes_what_it_names_for_later_draws),
        GPU_TEST(inline_blocks_take_writes_templates_and_copies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
