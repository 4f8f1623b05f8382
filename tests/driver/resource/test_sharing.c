/* Memory and images that the host or another device reaches: external memory, host copies and video frames.
 */
#include "tests/driver/draw.h"

enum {
    PAGE = 4096
};

static VkDeviceMemory allocate(gpu *g, const void *chain)
{
    VkDeviceMemory memory;
    CHECK(vkAllocateMemory(
        g->device, INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .pNext = chain, .allocationSize = PAGE),
        NULL, &memory));
    gpu_own(g, memory, (PFN_vkVoidFunction)vkFreeMemory);
    return memory;
}

static uint32_t *map(gpu *g, VkDeviceMemory memory)
{
    void *address;
    CHECK(vkMapMemory(g->device, memory, 0, VK_WHOLE_SIZE, 0, &address));
    return address;
}

static void exported_memory_can_be_imported(void **state)
{
    gpu *g = *state;
    const VkExternalMemoryHandleTypeFlagBits type = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
    VkDeviceMemory first =
        allocate(g, INFO(VkExportMemoryAllocateInfo, EXPORT_MEMORY_ALLOCATE_INFO, .handleTypes = type));
    int file;
    CHECK(GPU_FUNCTION(g, vkGetMemoryFdKHR)(
        g->device, INFO(VkMemoryGetFdInfoKHR, MEMORY_GET_FD_INFO_KHR, .memory = first, .handleType = type),
        &file));
    VkDeviceMemory second =
        allocate(g, INFO(VkImportMemoryFdInfoKHR, IMPORT_MEMORY_FD_INFO_KHR, .handleType = type, .fd = file));
    map(g, first)[7] = 1234;
    assert_int_equal(map(g, second)[7], 1234);
}

/* One device signals a semaphore that another imported and is already waiting for. */
static void signal_across_devices(gpu *g, gpu *other, VkSemaphoreType kind)
{
    const VkExternalSemaphoreHandleTypeFlagBits type = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;
    const void *typed = INFO(VkSemaphoreTypeCreateInfo, SEMAPHORE_TYPE_CREATE_INFO, .semaphoreType = kind);
    VkSemaphore exported =
        GPU_CREATE(g, Semaphore,
                   INFO(VkSemaphoreCreateInfo, SEMAPHORE_CREATE_INFO,
                        .pNext = INFO(VkExportSemaphoreCreateInfo, EXPORT_SEMAPHORE_CREATE_INFO,
                                      .pNext = typed, .handleTypes = type)));
    VkSemaphore imported =
        GPU_CREATE(other, Semaphore, INFO(VkSemaphoreCreateInfo, SEMAPHORE_CREATE_INFO, .pNext = typed));
    int file;
    CHECK(GPU_FUNCTION(g, vkGetSemaphoreFdKHR)(
        g->device,
        INFO(VkSemaphoreGetFdInfoKHR, SEMAPHORE_GET_FD_INFO_KHR, .semaphore = exported, .handleType = type),
        &file));
    CHECK(GPU_FUNCTION(other, vkImportSemaphoreFdKHR)(
        other->device, INFO(VkImportSemaphoreFdInfoKHR, IMPORT_SEMAPHORE_FD_INFO_KHR, .semaphore = imported,
                            .handleType = type, .fd = file)));

    VkSemaphore gate = gpu_new_timeline(g, 0);
    VkFence fence = GPU_CREATE(other, Fence, INFO(VkFenceCreateInfo, FENCE_CREATE_INFO));
#define SEMAPHORE(which)                                                                 \
    INFO(VkSemaphoreSubmitInfo, SEMAPHORE_SUBMIT_INFO, .semaphore = (which), .value = 5, \
         .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT)
    CHECK(vkQueueSubmit2(g->queue, 1,
                         INFO(VkSubmitInfo2, SUBMIT_INFO_2, .waitSemaphoreInfoCount = 1,
                              .pWaitSemaphoreInfos = SEMAPHORE(gate), .signalSemaphoreInfoCount = 1,
                              .pSignalSemaphoreInfos = SEMAPHORE(exported)),
                         VK_NULL_HANDLE));
    CHECK(vkQueueSubmit2(other->queue, 1,
                         INFO(VkSubmitInfo2, SUBMIT_INFO_2, .waitSemaphoreInfoCount = 1,
                              .pWaitSemaphoreInfos = SEMAPHORE(imported)),
                         fence));
    assert_int_equal(vkWaitForFences(other->device, 1, &fence, true, 20000000), VK_TIMEOUT);
    CHECK(vkSignalSemaphore(
        g->device, INFO(VkSemaphoreSignalInfo, SEMAPHORE_SIGNAL_INFO, .semaphore = gate, .value = 5)));
    CHECK(vkWaitForFences(other->device, 1, &fence, true, UINT64_MAX));
    CHECK(vkQueueWaitIdle(g->queue));
}

static void a_semaphore_crosses_devices(void **state)
{
    void *other = NULL;
    gpu_set_up(&other);
    signal_across_devices(*state, other, VK_SEMAPHORE_TYPE_TIMELINE);
    signal_across_devices(gpu_only_tilewave(state), other, VK_SEMAPHORE_TYPE_BINARY);
    assert_int_equal(gpu_tear_down(&other), 0);
}

static void the_device_writes_through_a_host_pointer(void **state)
{
    gpu *g = *state;
    static _Alignas(PAGE) uint32_t words[PAGE / sizeof(uint32_t)];
    const VkExternalMemoryHandleTypeFlagBits type = VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT;
    VkDeviceMemory memory =
        allocate(g, INFO(VkImportMemoryHostPointerInfoEXT, IMPORT_MEMORY_HOST_POINTER_INFO_EXT,
                         .handleType = type, .pHostPointer = words));
    VkBuffer buffer = GPU_CREATE(
        g, Buffer,
        INFO(VkBufferCreateInfo, BUFFER_CREATE_INFO, .size = PAGE, .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT,
             .pNext = INFO(VkExternalMemoryBufferCreateInfo, EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
                           .handleTypes = type)));
    CHECK(vkBindBufferMemory(g->device, buffer, memory, 0));
    vkCmdFillBuffer(g->commands, buffer, 0, PAGE, 99);
    gpu_barrier(g);
    gpu_run(g);
    assert_int_equal(words[COUNT_OF(words) - 1], 99);
}

static void the_host_copies_into_all_the_remaining_layers(void **state)
{
    gpu *g = *state;
    gpu_image *image = gpu_new_image(g, (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D,
                                                            .format = VK_FORMAT_R8_UINT,
                                                            .extent = {2, 1, 1},
                                                            .arrayLayers = 3,
                                                            .usage = VK_IMAGE_USAGE_HOST_TRANSFER_BIT});
    gpu_write_image(g, image, 0, "abcdef", 6);
    gpu_transition(g, image, VK_IMAGE_LAYOUT_GENERAL);
    gpu_run(g);
    CHECK(GPU_FUNCTION(g, vkCopyMemoryToImageEXT)(
        g->device,
        INFO(VkCopyMemoryToImageInfo, COPY_MEMORY_TO_IMAGE_INFO, .dstImage = image->handle,
             .dstImageLayout = VK_IMAGE_LAYOUT_GENERAL, .regionCount = 1,
             .pRegions = INFO(
                 VkMemoryToImageCopy, MEMORY_TO_IMAGE_COPY, .pHostPointer = "12.34.", .memoryRowLength = 3,
                 .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, VK_REMAINING_ARRAY_LAYERS},
                 .imageExtent = {2, 1, 1}))));
    assert_memory_equal(gpu_read_image(g, image, 0), "ab1234", 6);
}

/* The frame is BT.709's red and blue side by side, in the narrow range. */
static void a_video_frame_is_sampled_as_rgb(void **state)
{
    gpu *g = *state;
    const VkFormat format = VK_FORMAT_G8_B8R8_2PLANE_420_UNORM;
    static const uint8_t planes[] = {63, 63, 32, 32, 63, 63, 32, 32, 102, 240, 240, 118};
    gpu_image *image = gpu_new_image(g, (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D,
                                                            .format = format,
                                                            .extent = {4, 2, 1},
                                                            .usage = VK_IMAGE_USAGE_SAMPLED_BIT});
    gpu_transition(g, image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    const VkBufferImageCopy regions[] = {
        {.imageSubresource = {VK_IMAGE_ASPECT_PLANE_0_BIT, .layerCount = 1}, .imageExtent = {4, 2, 1}},
        {.bufferOffset = 8,
         .imageSubresource = {VK_IMAGE_ASPECT_PLANE_1_BIT, .layerCount = 1},
         .imageExtent = {2, 1, 1}}};
    vkCmdCopyBufferToImage(g->commands, gpu_new_buffer(g, planes, sizeof planes).handle, image->handle,
                           image->layout, COUNT_OF(regions), regions);
    gpu_transition(g, image, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);

    const void *conversion =
        INFO(VkSamplerYcbcrConversionInfo, SAMPLER_YCBCR_CONVERSION_INFO,
             .conversion =
                 GPU_CREATE(g, SamplerYcbcrConversion,
                            INFO(VkSamplerYcbcrConversionCreateInfo, SAMPLER_YCBCR_CONVERSION_CREATE_INFO,
                                 .format = format, .ycbcrModel = VK_SAMPLER_YCBCR_MODEL_CONVERSION_YCBCR_709,
                                 .ycbcrRange = VK_SAMPLER_YCBCR_RANGE_ITU_NARROW)));
    const VkSamplerAddressMode clamp = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
    VkSampler sampler = GPU_CREATE(g, Sampler,
                                   INFO(VkSamplerCreateInfo, SAMPLER_CREATE_INFO, .pNext = conversion,
                                        .addressModeU = clamp, .addressModeV = clamp, .addressModeW = clamp));
    VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1,
                                            VK_SHADER_STAGE_ALL, &sampler};
    VkDescriptorSet set;
    draw_new_sets(g, &(VkDescriptorSetLayoutCreateInfo){.bindingCount = 1, .pBindings = &binding}, 1, &set);
    VkImageView view = gpu_new_view(
        g, image, (VkImageViewCreateInfo){.pNext = conversion, .viewType = VK_IMAGE_VIEW_TYPE_2D});
    draw_write_descriptor(g, set, 0, 0,
                          (descriptor){binding.descriptorType, .image = {sampler, view, image->layout}});
    vkCmdBindDescriptorSets(g->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, g->layout, 0, 1, &set, 0, NULL);
    gpu_image *target = draw_begin(g);
    draw_everywhere(g, "layout(binding = 0) uniform sampler2D frame;" FRAGMENT_OUTPUT
                       "void main() { result = texture(frame, gl_FragCoord.xy / vec2(80, 72)); }");
    expect_picture(draw_end(g, target), 0.01f, x < WIDTH / 2 ? RED : BLUE);
}

/* Each face has one texel, so a seamless filter would mix in its neighbours everywhere but at its centre. */
static void a_cube_can_have_seams(void **state)
{
    gpu *g = *state;
    gpu_image *cube = gpu_new_image(g, (VkImageCreateInfo){.flags = VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT,
                                                           .imageType = VK_IMAGE_TYPE_2D,
                                                           .format = VK_FORMAT_R32_SFLOAT,
                                                           .extent = {1, 1, 1},
                                                           .arrayLayers = 6,
                                                           .usage = VK_IMAGE_USAGE_SAMPLED_BIT});
    gpu_write_image(g, cube, 0, (float[]){1, 2, 3, 4, 5, 6}, sizeof(float[6]));
    descriptor texture =
        draw_texture(g, cube, (VkImageViewCreateInfo){.viewType = VK_IMAGE_VIEW_TYPE_CUBE},
                     (VkSamplerCreateInfo){.flags = VK_SAMPLER_CREATE_NON_SEAMLESS_CUBE_MAP_BIT_EXT,
                                           .magFilter = VK_FILTER_LINEAR,
                                           .minFilter = VK_FILTER_LINEAR});
    draw_bind(g, &texture, 1);
    gpu_image *target = draw_begin(g);
    draw_everywhere(g, "layout(binding = 0) uniform samplerCube cube;" FRAGMENT_OUTPUT
                       "void main() { result = texture(cube, vec3(gl_FragCoord.xy, 100)); }");
    expect_picture(draw_end(g, target), 1e-5f, ((vec4){5, 0, 0, 1}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST(exported_memory_can_be_imported),
        GPU_TEST(a_semaphore_crosses_devices),
        GPU_TEST(the_device_writes_through_a_host_pointer),
        GPU_TEST_RECENT(the_host_copies_into_all_the_remaining_layers),
        GPU_TEST(a_video_frame_is_sampled_as_rgb),
        GPU_TEST(a_cube_can_have_seams),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
