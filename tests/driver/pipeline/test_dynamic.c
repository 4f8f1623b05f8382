/* Tests dynamic state, which commands set in place of the pipeline's. */
#include "tests/driver/draw.h"

#define USE_DYNAMIC(g, info, ...)                              \
    do {                                                       \
        static const VkDynamicState states_[] = {__VA_ARGS__}; \
        (info).dynamic.dynamicStateCount = COUNT_OF(states_);  \
        (info).dynamic.pDynamicStates = states_;               \
        draw_use_pipeline(g, info);                            \
    } while (0)

static VkRect2D column(int index)
{
    return (VkRect2D){{10 * index, 0}, {10, HEIGHT}};
}

/* `drawn` has a bit for each column that must have been drawn. */
static void expect_columns(const vec4 *pixels, unsigned drawn)
{
    expect_picture(pixels, 0, drawn >> x / 10 & 1 ? GREEN : BLANK);
}

static void commands_switch_culling_discarding_and_writing(void **state)
{
    gpu *g = *state;
    gpu_image *target = draw_begin(g);
    pipeline_info info = draw_default_pipeline();
    info.rasterization.rasterizerDiscardEnable = true;
    info.rasterization.cullMode = VK_CULL_MODE_FRONT_AND_BACK;
    USE_DYNAMIC(g, info, VK_DYNAMIC_STATE_CULL_MODE, VK_DYNAMIC_STATE_FRONT_FACE,
                VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE, VK_DYNAMIC_STATE_COLOR_WRITE_ENABLE_EXT);
    for (int i = 0; i < 6; i++) {
        vkCmdSetCullMode(g->commands, i == 1 || i == 2 ? VK_CULL_MODE_BACK_BIT : VK_CULL_MODE_NONE);
        vkCmdSetFrontFace(g->commands, i == 2 ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE);
        vkCmdSetRasterizerDiscardEnable(g->commands, i == 3);
        GPU_FUNCTION(g, vkCmdSetColorWriteEnableEXT)(g->commands, 1, &(VkBool32){i != 4});
        draw_rectangle(g, column(i), 0, GREEN);
    }
    expect_columns(draw_end(g, target), 1 << 0 | 1 << 2 | 1 << 5);
}

static gpu_image *begin_with_depth(gpu *g, VkFormat format)
{
    gpu_image *target = draw_new_target(g, VK_FORMAT_R32G32B32A32_SFLOAT);
    gpu_image *depth =
        gpu_new_image(g, (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D,
                                             .format = format,
                                             .extent = {WIDTH, HEIGHT, 1},
                                             .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT});
    draw_begin_pass(g,
                    (pass_info){.colors = {{.image = target}}, .depth = {.image = depth, .clear = {0.5f}}});
    return target;
}

static void commands_set_the_depth_test(void **state)
{
    gpu *g = *state;
    gpu_image *target = begin_with_depth(g, VK_FORMAT_D16_UNORM);
    pipeline_info info = draw_default_pipeline();
    info.depth.depthTestEnable = false;
    USE_DYNAMIC(g, info, VK_DYNAMIC_STATE_DEPTH_TEST_ENABLE, VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE,
                VK_DYNAMIC_STATE_DEPTH_COMPARE_OP, VK_DYNAMIC_STATE_DEPTH_BIAS_ENABLE,
                VK_DYNAMIC_STATE_DEPTH_BIAS, VK_DYNAMIC_STATE_DEPTH_BOUNDS_TEST_ENABLE,
                VK_DYNAMIC_STATE_DEPTH_BOUNDS);
    vkCmdSetDepthBounds(g->commands, 0.6f, 1);
    for (int i = 0; i < 7; i++) {
        vkCmdSetDepthTestEnable(g->commands, i != 1);
        vkCmdSetDepthCompareOp(g->commands, i == 2 || i >= 5 ? VK_COMPARE_OP_GREATER : VK_COMPARE_OP_LESS);
        vkCmdSetDepthBiasEnable(g->commands, i == 3 || i == 4);
        vkCmdSetDepthBias(g->commands, -30000, i == 4 ? -0.1f : 0, 0);
        vkCmdSetDepthBoundsTestEnable(g->commands, i == 5);
        vkCmdSetDepthWriteEnable(g->commands, i == 6);
        draw_rectangle(g, column(i), 0.75f, i == 6 ? GREEN : RED);
        draw_rectangle(g, column(i), 0.7f, i == 6 ? RED : GREEN);
    }
    expect_columns(draw_end(g, target), 1 << 1 | 1 << 2 | 1 << 3 | 1 << 6);
}

static void commands_set_each_face_of_the_stencil_test(void **state)
{
    gpu *g = *state;
    gpu_image *target = begin_with_depth(g, VK_FORMAT_D32_SFLOAT_S8_UINT);
    pipeline_info info = draw_default_pipeline();
    info.depth.depthTestEnable = false;
    USE_DYNAMIC(g, info, VK_DYNAMIC_STATE_STENCIL_TEST_ENABLE, VK_DYNAMIC_STATE_STENCIL_OP,
                VK_DYNAMIC_STATE_STENCIL_REFERENCE, VK_DYNAMIC_STATE_STENCIL_COMPARE_MASK,
                VK_DYNAMIC_STATE_STENCIL_WRITE_MASK);
    const VkStencilFaceFlags both = VK_STENCIL_FACE_FRONT_AND_BACK;
    const VkStencilOp keep = VK_STENCIL_OP_KEEP;
    vkCmdSetStencilTestEnable(g->commands, true);
    vkCmdSetStencilCompareMask(g->commands, both, 3);
    vkCmdSetStencilWriteMask(g->commands, both, 6);
    vkCmdSetStencilReference(g->commands, both, 7);
    vkCmdSetStencilOp(g->commands, both, VK_STENCIL_OP_REPLACE, keep, keep, VK_COMPARE_OP_NEVER);
    draw_rectangle(g, WHOLE_TARGET, 0, RED);
    vkCmdSetStencilOp(g->commands, VK_STENCIL_FACE_BACK_BIT, keep, keep, keep, VK_COMPARE_OP_EQUAL);
    for (int i = 0; i < 8; i++) {
        vkCmdSetStencilReference(g->commands, VK_STENCIL_FACE_BACK_BIT, i);
        vkCmdSetStencilReference(g->commands, VK_STENCIL_FACE_FRONT_BIT, 0);
        draw_rectangle(g, column(i), 0, GREEN);
    }
    expect_columns(draw_end(g, target), 1 << 2 | 1 << 6);
}

/* The later of two commands gives the stride, and the bound size hides the second strip's colours. */
static void commands_set_the_topology_and_the_vertex_layout(void **state)
{
    gpu *g = *state;
    vertex vertices[8];
    for (int i = 0; i < 8; i++)
        vertices[i] = draw_vertex((i & 4 ? 20 : 0) + (i & 1 ? 10 : 0), i & 2 ? HEIGHT : 0, 0, GREEN);
    VkBuffer buffer = gpu_new_buffer(g, vertices, sizeof vertices).handle;
    VkBuffer indices = gpu_new_buffer(g, (uint16_t[]){0, 1, 2, 3, UINT16_MAX, 4, 5, 6, 7}, 18).handle;
    gpu_image *target = draw_begin(g);
    pipeline_info info = draw_default_pipeline();
    info.fragment = FRAGMENT_PRELUDE "void main() { result = vec4(1 - shade.g, shade.g, 0, 1); }";
    USE_DYNAMIC(g, info, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT, VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE,
                VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY, VK_DYNAMIC_STATE_PRIMITIVE_RESTART_ENABLE);
    VkVertexInputBindingDescription2EXT bindings[2];
    VkVertexInputAttributeDescription2EXT attributes[2];
    for (uint32_t i = 0; i < 2; i++) {
        bindings[i] = *INFO(VkVertexInputBindingDescription2EXT, VERTEX_INPUT_BINDING_DESCRIPTION_2_EXT,
                            .binding = 3 + i, .stride = 64, .divisor = 1);
        attributes[i] = *INFO(VkVertexInputAttributeDescription2EXT, VERTEX_INPUT_ATTRIBUTE_DESCRIPTION_2_EXT,
                              .location = i, .binding = 3 + i, .format = VK_FORMAT_R32G32B32A32_SFLOAT,
                              .offset = i * sizeof(vec4));
    }
    GPU_FUNCTION(g, vkCmdSetVertexInputEXT)(g->commands, 2, bindings, 2, attributes);
    vkCmdBindVertexBuffers2(g->commands, 3, 2, (VkBuffer[]){buffer, buffer}, (VkDeviceSize[]){0, 0},
                            (VkDeviceSize[]){sizeof vertices, sizeof vertices / 2},
                            (VkDeviceSize[]){sizeof(vertex), sizeof(vertex)});
    vkCmdSetPrimitiveTopology(g->commands, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP);
    vkCmdSetPrimitiveRestartEnable(g->commands, true);
    vkCmdBindIndexBuffer(g->commands, indices, 0, VK_INDEX_TYPE_UINT16);
    vkCmdDrawIndexed(g->commands, 9, 1, 0, 0, 0);
    expect_picture(draw_end(g, target), 0, x / 10 == 0 ? GREEN : x / 10 == 2 ? RED : BLANK);
}

static void pointers_to_unused_state_are_not_followed(void **state)
{
    gpu *g = *state;
    gpu_image *target = draw_begin(g);
    pipeline_info info = draw_default_pipeline();
    draw_use_pipeline(g, info);
    size_t size;
    const uint32_t *words = draw_compile(g, shaderc_vertex_shader, info.vertex, &size);
    const void *invalid =
        (const void *)16; /* NOLINT(performance-no-int-to-ptr): it must fault if it is read */
    info.rasterization.rasterizerDiscardEnable = true;
    VkPipeline pipeline;
    CHECK(vkCreateGraphicsPipelines(
        g->device, VK_NULL_HANDLE, 1,
        INFO(VkGraphicsPipelineCreateInfo, GRAPHICS_PIPELINE_CREATE_INFO, .stageCount = 1,
             .pStages = INFO(VkPipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO,
                             .stage = VK_SHADER_STAGE_VERTEX_BIT, .module = draw_new_module(g, words, size),
                             .pName = "main"),
             .pVertexInputState = &info.input, .pInputAssemblyState = &info.assembly,
             .pRasterizationState = &info.rasterization, .pTessellationState = invalid,
             .pViewportState = invalid, .pMultisampleState = invalid, .pDepthStencilState = invalid,
             .pColorBlendState = invalid, .layout = g->layout, .renderPass = g->pass),
        NULL, &pipeline));
    gpu_own(g, pipeline, (PFN_vkVoidFunction)vkDestroyPipeline);
    draw_rectangle(g, column(1), 0, GREEN);
    vkCmdBindPipeline(g->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    draw_rectangle(g, WHOLE_TARGET, 0, RED);
    expect_columns(draw_end(g, target), 1 << 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST(commands_switch_culling_discarding_and_writing),
        GPU_TEST(commands_set_the_depth_test),
        GPU_TEST(commands_set_each_face_of_the_stencil_test),
        GPU_TEST(commands_set_the_topology_and_the_vertex_layout),
        GPU_TEST_UNVALIDATED(pointers_to_unused_state_are_not_followed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
