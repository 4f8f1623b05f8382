/* Pipeline libraries, shader objects, and the state that extended dynamic state 3 makes dynamic. */
#include "tests/driver/draw.h"

static const VkRect2D left_half = {{0, 0}, {WIDTH / 2, HEIGHT}};

static void each_library_brings_its_own_state(void **state)
{
    gpu *g = *state;
    gpu_image *target = draw_begin(g);
    pipeline_info info = draw_adding_pipeline();
    info.scissor = left_half;
    info.from_libraries = true;
    draw_use_pipeline(g, info);
    draw_rectangle(g, WHOLE_TARGET, 0, RED);
    draw_rectangle(g, WHOLE_TARGET, 0, GREEN);
    expect_picture(draw_end(g, target), 0, draw_contains(left_half, x, y) ? RED + GREEN : BLANK);
}

static void blending_and_polygon_mode_can_be_dynamic(void **state)
{
    gpu *g = *state;
    gpu_image *target = draw_begin(g);
    static const VkDynamicState states[] = {
        VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT, VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT,
        VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT, VK_DYNAMIC_STATE_POLYGON_MODE_EXT};
    pipeline_info info = draw_default_pipeline();
    info.rasterization.polygonMode = VK_POLYGON_MODE_LINE;
    info.dynamic.dynamicStateCount = COUNT_OF(states);
    info.dynamic.pDynamicStates = states;
    draw_use_pipeline(g, info);
    GPU_FUNCTION(g, vkCmdSetPolygonModeEXT)(g->commands, VK_POLYGON_MODE_FILL);
    GPU_FUNCTION(g, vkCmdSetColorBlendEquationEXT)(
        g->commands, 0, 1, &(VkColorBlendEquationEXT){.colorBlendOp = VK_BLEND_OP_MAX});
    for (VkBool32 blends = false; blends <= true; blends++) {
        GPU_FUNCTION(g, vkCmdSetColorBlendEnableEXT)(g->commands, 0, 1, &blends);
        GPU_FUNCTION(g, vkCmdSetColorWriteMaskEXT)(g->commands, 0, 1,
                                                   &(VkColorComponentFlags){blends ? 0x3 : 0xf});
        draw_rectangle(g, WHOLE_TARGET, 0, blends ? (vec4){0, 2, 3, 4} : RED);
    }
    expect_picture(draw_end(g, target), 0, ((vec4){1, 2, 0, 1}));
}

static VkResult create_shader(gpu *g, VkShaderStageFlagBits stage, VkShaderCodeTypeEXT type, const void *code,
                              size_t size, VkShaderEXT *out)
{
    VkResult result = GPU_FUNCTION(g, vkCreateShadersEXT)(
        g->device, 1,
        INFO(VkShaderCreateInfoEXT, SHADER_CREATE_INFO_EXT, .stage = stage, .codeType = type,
             .codeSize = size, .pCode = code, .pName = "main",
             .nextStage = stage == VK_SHADER_STAGE_VERTEX_BIT ? VK_SHADER_STAGE_FRAGMENT_BIT : 0),
        NULL, out);
    if (result == VK_SUCCESS)
        gpu_own(g, *out, (PFN_vkVoidFunction)GPU_FUNCTION(g, vkDestroyShaderEXT));
    return result;
}

/* Goes by way of the shader's binary, which must be refused once a byte of it has changed. */
static void bind_shader(gpu *g, VkShaderStageFlagBits stage, const char *text)
{
    size_t size;
    const uint32_t *words =
        draw_compile(g, stage == VK_SHADER_STAGE_VERTEX_BIT ? shaderc_vertex_shader : shaderc_fragment_shader,
                     text, &size);
    VkShaderEXT shader;
    CHECK(create_shader(g, stage, VK_SHADER_CODE_TYPE_SPIRV_EXT, words, size, &shader));
    CHECK(GPU_FUNCTION(g, vkGetShaderBinaryDataEXT)(g->device, shader, &size, NULL));
    uint8_t *binary = arena_alloc(&g->memory, 1, size);
    CHECK(GPU_FUNCTION(g, vkGetShaderBinaryDataEXT)(g->device, shader, &size, binary));
    CHECK(create_shader(g, stage, VK_SHADER_CODE_TYPE_BINARY_EXT, binary, size, &shader));
    GPU_FUNCTION(g, vkCmdBindShadersEXT)(g->commands, 1, &stage, &shader);
    binary[size / 2] ^= 1;
    assert_int_equal(create_shader(g, stage, VK_SHADER_CODE_TYPE_BINARY_EXT, binary, size, &shader),
                     VK_INCOMPATIBLE_SHADER_BINARY_EXT);
}

static void set_all_state(gpu *g, uint32_t targets)
{
    VkCommandBuffer commands = g->commands;
    const VkShaderStageFlagBits unused[] = {VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT,
                                            VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT,
                                            VK_SHADER_STAGE_GEOMETRY_BIT};
    GPU_FUNCTION(g, vkCmdBindShadersEXT)(commands, COUNT_OF(unused), unused, NULL);
    vkCmdSetViewportWithCount(commands, 1, &(VkViewport){0, 0, WIDTH, HEIGHT, 0, 1});
    vkCmdSetScissorWithCount(commands, 1, &WHOLE_TARGET);
    vkCmdSetPrimitiveTopology(commands, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST);
    vkCmdSetCullMode(commands, VK_CULL_MODE_NONE);
    vkCmdSetFrontFace(commands, VK_FRONT_FACE_CLOCKWISE);
    static const char *const switches[] = {"PrimitiveRestartEnable",   "RasterizerDiscardEnable",
                                           "DepthTestEnable",          "DepthWriteEnable",
                                           "DepthBoundsTestEnable",    "DepthBiasEnable",
                                           "StencilTestEnable",        "DepthClampEnableEXT",
                                           "DepthClipEnableEXT",       "DepthClipNegativeOneToOneEXT",
                                           "AlphaToCoverageEnableEXT", "AlphaToOneEnableEXT",
                                           "LogicOpEnableEXT",         "PolygonModeEXT",
                                           "ProvokingVertexModeEXT",   "RasterizationStreamEXT",
                                           "SampleLocationsEnableEXT"};
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        ((PFN_vkCmdSetDepthTestEnable)vkGetDeviceProcAddr(
            g->device, arena_printf(&g->memory, "vkCmdSet%s", switches[i])))(commands, 0);
    GPU_FUNCTION(g, vkCmdSetVertexInputEXT)(commands, 0, NULL, 0, NULL);
    GPU_FUNCTION(g, vkCmdSetRasterizationSamplesEXT)(commands, VK_SAMPLE_COUNT_1_BIT);
    GPU_FUNCTION(g, vkCmdSetSampleMaskEXT)(commands, VK_SAMPLE_COUNT_1_BIT, &(VkSampleMask){1});
    GPU_FUNCTION(g, vkCmdSetColorBlendEnableEXT)(commands, 0, targets, (VkBool32[MAX_TARGETS]){0});
    GPU_FUNCTION(g, vkCmdSetColorWriteEnableEXT)(commands, targets,
                                                 (VkBool32[MAX_TARGETS]){true, true, true});
    GPU_FUNCTION(g, vkCmdSetColorWriteMaskEXT)(commands, 0, targets,
                                               (VkColorComponentFlags[MAX_TARGETS]){0xf, 0xf, 0xf});
}

static void begin_rendering(gpu *g, gpu_image **targets, uint32_t count)
{
    VkRenderingAttachmentInfo attachments[MAX_TARGETS];
    for (uint32_t i = 0; i < count; i++) {
        targets[i] = draw_new_target(g, VK_FORMAT_R32G32B32A32_SFLOAT);
        gpu_transition(g, targets[i], VK_IMAGE_LAYOUT_GENERAL);
        attachments[i] = *INFO(
            VkRenderingAttachmentInfo, RENDERING_ATTACHMENT_INFO, .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
            .imageView =
                gpu_new_view(g, targets[i], (VkImageViewCreateInfo){.viewType = VK_IMAGE_VIEW_TYPE_2D}),
            .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR);
    }
    vkCmdBeginRendering(g->commands,
                        INFO(VkRenderingInfo, RENDERING_INFO, .renderArea = WHOLE_TARGET, .layerCount = 1,
                             .colorAttachmentCount = count, .pColorAttachments = attachments));
    set_all_state(g, count);
    bind_shader(g, VK_SHADER_STAGE_VERTEX_BIT, draw_screen_pipeline(NULL).vertex);
}

static void shader_objects_are_linked_as_they_are_bound(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    gpu_image *target;
    begin_rendering(g, &target, 1);
    bind_shader(g, VK_SHADER_STAGE_FRAGMENT_BIT,
                FRAGMENT_OUTPUT "void main() { result = vec4(1, 0, 0, 1); }");
    vkCmdDraw(g->commands, 3, 1, 0, 0);
    bind_shader(g, VK_SHADER_STAGE_FRAGMENT_BIT,
                FRAGMENT_OUTPUT "void main() { result = vec4(0, 1, 0, 1); }");
    vkCmdSetScissorWithCount(g->commands, 1, &left_half);
    vkCmdDraw(g->commands, 3, 1, 0, 0);
    vkCmdEndRendering(g->commands);
    expect_picture(gpu_read_image(g, target, 0), 0, draw_contains(left_half, x, y) ? GREEN : RED);
}

static void outputs_can_be_sent_to_other_attachments(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    gpu_image *targets[3];
    begin_rendering(g, targets, COUNT_OF(targets));
    bind_shader(g, VK_SHADER_STAGE_FRAGMENT_BIT,
                "layout(location = 0) out vec4 first; layout(location = 1) out vec4 second;"
                "void main() { first = vec4(1, 0, 0, 1); second = vec4(0, 1, 0, 1); }");
    GPU_FUNCTION(g, vkCmdSetRenderingAttachmentLocationsKHR)(
        g->commands, INFO(VkRenderingAttachmentLocationInfo, RENDERING_ATTACHMENT_LOCATION_INFO,
                          .colorAttachmentCount = COUNT_OF(targets),
                          .pColorAttachmentLocations = (uint32_t[]){1, VK_ATTACHMENT_UNUSED, 0}));
    vkCmdDraw(g->commands, 3, 1, 0, 0);
    vkCmdEndRendering(g->commands);
    const vec4 expected[] = {GREEN, BLANK, RED};
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        expect_picture(gpu_read_image(g, targets[i], 0), 0, expected[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST_RECENT(each_library_brings_its_own_state),
        GPU_TEST(blending_and_polygon_mode_can_be_dynamic),
        GPU_TEST_RECENT(shader_objects_are_linked_as_they_are_bound),
        GPU_TEST_RECENT(outputs_can_be_sent_to_other_attachments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
