/* Tests that an unsupported request fails, logs its reason once, and leaves the device usable. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/driver/draw.h"

#define expect_failure(g, call, result, text) \
    do {                                      \
        assert_int_equal(call, result);       \
        gpu_expect_message(g, text);          \
    } while (0)
#define expect_refusal(g, call, text) expect_failure(g, call, VK_ERROR_FEATURE_NOT_PRESENT, text)

static void bad_variables_fail_device_creation(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    static const char *const settings[][2] = {
        {"TILEWAVE_CPU", "z80"}, {"TILEWAVE_THREADS", "many"}, {"TILEWAVE_PROFILE", "voodoo"}};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        const char *name = settings[i][0], *value = getenv(name);
        const char *saved = value ? arena_strdup(&g->memory, value) : NULL;
        setenv(name, settings[i][1], true);
        VkDevice device;
        VkResult result = gpu_create_device(g, NULL, &device);
        if (saved)
            setenv(name, saved, true);
        else
            unsetenv(name);
        expect_failure(g, result, VK_ERROR_INITIALIZATION_FAILED, settings[i][1]);
    }
}

static VkResult create_device_with_sparse_binding(VkInstance instance)
{
    VkPhysicalDevice physical;
    CHECK(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical));
    VkDevice device;
    return vkCreateDevice(physical,
                          INFO(VkDeviceCreateInfo, DEVICE_CREATE_INFO,
                               .pEnabledFeatures = &(VkPhysicalDeviceFeatures){.sparseBinding = true}),
                          NULL, &device);
}

static void without_a_messenger_the_reason_goes_to_stderr(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    VkInstance silent = gpu_create_instance(false);
    FILE *log = tmpfile();
    REQUIRE(log);
    int saved = dup(STDERR_FILENO);
    REQUIRE(saved >= 0);
    dup2(fileno(log), STDERR_FILENO);
    VkResult heard = create_device_with_sparse_binding(g->instance),
             unheard = create_device_with_sparse_binding(silent);
    dup2(saved, STDERR_FILENO);
    close(saved);
    vkDestroyInstance(silent, NULL);

    char text[4096] = "";
    assert_true(pread(fileno(log), text, sizeof text - 1, 0) > 0);
    fclose(log);
    expect_refusal(g, heard, "VkPhysicalDeviceFeatures");
    assert_int_equal(unheard, VK_ERROR_FEATURE_NOT_PRESENT);
    const char *line = strstr(text, "tilewave: the feature sparseBinding");
    assert_non_null(line);
    assert_null(strstr(line + 1, "tilewave: "));
}

static void unsupported_images_are_not_created(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    static const struct {
        VkFormat format;
        VkImageUsageFlags usage;
        uint32_t samples, size;
        VkResult result;
        const char *reason;
    } cases[] = {
        {VK_FORMAT_R64_SFLOAT, VK_IMAGE_USAGE_SAMPLED_BIT, 1, 4, VK_ERROR_FORMAT_NOT_SUPPORTED, "format 112"},
        {VK_FORMAT_ASTC_4x4_UNORM_BLOCK, VK_IMAGE_USAGE_SAMPLED_BIT, 1, 4, VK_ERROR_FORMAT_NOT_SUPPORTED,
         "format 157"},
        {VK_FORMAT_D16_UNORM, VK_IMAGE_USAGE_STORAGE_BIT, 1, 4, VK_ERROR_FORMAT_NOT_SUPPORTED,
         "storage image"},
        {VK_FORMAT_R32_UINT, VK_IMAGE_USAGE_SAMPLED_BIT, 16, 4, VK_ERROR_FORMAT_NOT_SUPPORTED, "16 samples"},
        {VK_FORMAT_R8_UNORM, VK_IMAGE_USAGE_SAMPLED_BIT, 1, 16385, VK_ERROR_FORMAT_NOT_SUPPORTED, "limit"},
        {VK_FORMAT_R32G32B32A32_UINT, VK_IMAGE_USAGE_SAMPLED_BIT, 1, 16384, VK_ERROR_OUT_OF_DEVICE_MEMORY,
         "2 GiB"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        VkImageCreateInfo *info =
            INFO(VkImageCreateInfo, IMAGE_CREATE_INFO, .imageType = VK_IMAGE_TYPE_2D,
                 .format = cases[i].format, .extent = {cases[i].size, cases[i].size, 1}, .mipLevels = 1,
                 .arrayLayers = 1, .samples = cases[i].samples, .usage = cases[i].usage);
        expect_failure(g, vkCreateImage(g->device, info, NULL, &(VkImage){0}), cases[i].result,
                       cases[i].reason);
    }
}

static void unsupported_objects_are_not_created(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    expect_refusal(g,
                   vkCreateQueryPool(g->device,
                                     INFO(VkQueryPoolCreateInfo, QUERY_POOL_CREATE_INFO,
                                          .queryType = VK_QUERY_TYPE_PERFORMANCE_QUERY_KHR, .queryCount = 1),
                                     NULL, &(VkQueryPool){0}),
                   "queries");
    VkSubpassDescription subpass = {.colorAttachmentCount = 9};
    expect_refusal(g,
                   vkCreateRenderPass(g->device,
                                      INFO(VkRenderPassCreateInfo, RENDER_PASS_CREATE_INFO, .subpassCount = 1,
                                           .pSubpasses = &subpass),
                                      NULL, &(VkRenderPass){0}),
                   "maxColorAttachments");
    expect_failure(
        g,
        vkAllocateMemory(g->device,
                         INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .allocationSize = 1ull << 60), NULL,
                         &(VkDeviceMemory){0}),
        VK_ERROR_OUT_OF_DEVICE_MEMORY, "device memory");
}

static void expect_device_still_draws(gpu *g, gpu_image *target)
{
    draw_use_pipeline(g, draw_default_pipeline());
    draw_rectangle(g, WHOLE_TARGET, 0, RED);
    expect_picture(draw_end(g, target), 1e-6f, RED);
}

static void unsupported_pipelines_are_not_created(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    gpu_image *target = draw_begin(g);
    static const char *const reasons[] = {"rectangles", "advanced blend", "more than 8 samples"};
    pipeline_info infos[COUNT_OF(reasons)];
    for (size_t i = 0; i < COUNT_OF(infos); i++)
        infos[i] = draw_adding_pipeline();
    infos[0].rasterization.polygonMode = VK_POLYGON_MODE_FILL_RECTANGLE_NV;
    infos[1].blend[0].colorBlendOp = VK_BLEND_OP_VIVIDLIGHT_EXT;
    infos[2].multisample.rasterizationSamples = VK_SAMPLE_COUNT_16_BIT;
    for (size_t i = 0; i < COUNT_OF(infos); i++)
        expect_refusal(g, draw_try_pipeline(g, &infos[i], VK_NULL_HANDLE, &(VkPipeline){0}), reasons[i]);
    expect_device_still_draws(g, target);
}

static void expect_bad_shader(gpu *g, pipeline_info info, VkShaderModule vertex_module)
{
    VkPipeline pipeline = (VkPipeline)g;
    expect_failure(g, draw_try_pipeline(g, &info, vertex_module, &pipeline), VK_ERROR_UNKNOWN,
                   "cannot create a pipeline");
    assert_null(pipeline);
}

static void malformed_spirv_fails_the_pipeline(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    gpu_image *target = draw_begin(g);
    pipeline_info info = draw_default_pipeline();
    size_t size;
    uint32_t *words = draw_compile(g, shaderc_fragment_shader, info.fragment, &size);
    expect_bad_shader(g, info, draw_new_module(g, words, size));

    words = draw_compile(g, shaderc_vertex_shader, info.vertex, &size);
    for (size_t cut = 0; cut < size; cut += 44)
        expect_bad_shader(g, info, draw_new_module(g, words, cut));
    words[5] &= 0xffff; /* the first instruction's length */
    expect_bad_shader(g, info, draw_new_module(g, words, size));
    words[0] = 0x12345678;
    expect_bad_shader(g, info, draw_new_module(g, words, size));
    expect_device_still_draws(g, target);
}

static void unsupported_shaders_fail_the_pipeline(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    gpu_image *target = draw_begin(g);
    static const char *const shaders[] = {
        "#extension GL_EXT_fragment_shading_rate : require\n" FRAGMENT_OUTPUT
        "void main() { result = vec4(gl_ShadingRateEXT); }",
        "#extension GL_ARB_sparse_texture2 : require\n" FRAGMENT_OUTPUT
        "layout(binding = 0) uniform sampler2D s; void main() { sparseTextureARB(s, vec2(0), result); }",
    };
    for (size_t i = 0; i < COUNT_OF(shaders); i++)
        expect_bad_shader(g, draw_screen_pipeline(shaders[i]), VK_NULL_HANDLE);
    expect_device_still_draws(g, target);
}

static void unsupported_commands_fail_the_recording(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    vkCmdSetScissor(g->commands, 16, 1, &(VkRect2D){0});
    vkCmdSetScissor(g->commands, 16, 1, &(VkRect2D){0});
    expect_refusal(g, vkEndCommandBuffer(g->commands), "past the device's limits");

    gpu_begin_commands(g->commands);
    expect_device_still_draws(g, draw_begin(g));
}

static void a_failure_on_the_queue_loses_the_device(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    VkFence fence = GPU_CREATE(g, Fence, INFO(VkFenceCreateInfo, FENCE_CREATE_INFO));
    draw_begin(g);
    vkCmdDraw(g->commands, 3, 1, 0, 0);
    vkCmdEndRenderPass(g->commands);
    CHECK(vkEndCommandBuffer(g->commands));
    gpu_submit(g, g->commands, fence);
    expect_failure(g, vkWaitForFences(g->device, 1, &fence, true, UINT64_MAX), VK_ERROR_DEVICE_LOST,
                   "lacks a render pass, a pipeline");
    assert_int_equal(vkGetFenceStatus(g->device, fence), VK_ERROR_DEVICE_LOST);
    assert_int_equal(vkQueueSubmit(g->queue, 0, NULL, VK_NULL_HANDLE), VK_ERROR_DEVICE_LOST);
    assert_int_equal(vkDeviceWaitIdle(g->device), VK_ERROR_DEVICE_LOST);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST_UNVALIDATED(bad_variables_fail_device_creation),
        GPU_TEST_UNVALIDATED(without_a_messenger_the_reason_goes_to_stderr),
        GPU_TEST_UNVALIDATED(unsupported_images_are_not_created),
        GPU_TEST_UNVALIDATED(unsupported_objects_are_not_created),
        GPU_TEST_UNVALIDATED(unsupported_pipelines_are_not_created),
        GPU_TEST_UNVALIDATED(malformed_spirv_fails_the_pipeline),
        GPU_TEST_UNVALIDATED(unsupported_shaders_fail_the_pipeline),
        GPU_TEST_UNVALIDATED(unsupported_commands_fail_the_recording),
        GPU_TEST_UNVALIDATED(a_failure_on_the_queue_loses_the_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
