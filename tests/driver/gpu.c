/* Sets up and tears down each test's Vulkan device. A debug messenger collects messages for the test to
 * check, and the objects that a test creates are kept in a list and destroyed when it ends. */
#include "tests/driver/gpu.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

static const char validation_layer[] = "VK_LAYER_KHRONOS_validation";

static const char *other_driver(void)
{
    const char *manifest = getenv("TILEWAVE_TEST_DRIVER");
    return manifest && *manifest ? manifest : NULL;
}

static bool has_validation_layer(void)
{
    VkLayerProperties layers[256];
    uint32_t count = COUNT_OF(layers);
    vkEnumerateInstanceLayerProperties(&count, layers);
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(layers[i].layerName, validation_layer) == 0)
            return true;
    }
    return false;
}

VkInstance gpu_create_instance(bool validated)
{
    char manifest[PATH_MAX];
    snprintf(manifest, sizeof manifest, "%s",
             other_driver() ? other_driver() : TEST_BUILD_DIR "/tilewave_icd.json");
    setenv("VK_DRIVER_FILES", manifest, true);
    setenv("VK_ICD_FILENAMES", manifest, true);
    setenv("NODEVICE_SELECT", "1", true); /* Mesa's implicit layer would probe for a display */
    static const char *const extensions[] = {
        "VK_EXT_debug_report",    "VK_EXT_debug_utils",      "VK_KHR_get_physical_device_properties2",
        "VK_KHR_surface",         "VK_KHR_xcb_surface",      "VK_KHR_xlib_surface",
        "VK_KHR_wayland_surface", "VK_EXT_headless_surface", /* last, as other drivers may lack it */
    };
    VkInstance instance;
    CHECK(vkCreateInstance(
        INFO(VkInstanceCreateInfo, INSTANCE_CREATE_INFO,
             .pApplicationInfo = INFO(VkApplicationInfo, APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3),
             .enabledLayerCount = validated && has_validation_layer(),
             .ppEnabledLayerNames = (const char *[]){validation_layer},
             .enabledExtensionCount = COUNT_OF(extensions) - (other_driver() != NULL),
             .ppEnabledExtensionNames = extensions),
        NULL, &instance));
    return instance;
}

typedef struct extension {
    const char *name;
    VkStructureType features; /* 0 if it has none */
} extension;

static const extension usual_extensions[] = {
    {"VK_EXT_4444_formats", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_4444_FORMATS_FEATURES_EXT},
    {"VK_EXT_blend_operation_advanced",
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BLEND_OPERATION_ADVANCED_FEATURES_EXT},
    {"VK_EXT_color_write_enable", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COLOR_WRITE_ENABLE_FEATURES_EXT},
    {"VK_EXT_conditional_rendering", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_CONDITIONAL_RENDERING_FEATURES_EXT},
    {"VK_EXT_custom_border_color", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_CUSTOM_BORDER_COLOR_FEATURES_EXT},
    {"VK_EXT_depth_clip_control", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DEPTH_CLIP_CONTROL_FEATURES_EXT},
    {"VK_EXT_depth_clip_enable", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DEPTH_CLIP_ENABLE_FEATURES_EXT},
    {"VK_EXT_extended_dynamic_state2",
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTENDED_DYNAMIC_STATE_2_FEATURES_EXT},
    {"VK_EXT_extended_dynamic_state3",
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTENDED_DYNAMIC_STATE_3_FEATURES_EXT},
    {"VK_EXT_external_memory_host", 0},
    {"VK_EXT_fragment_shader_interlock",
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT},
    {"VK_EXT_index_type_uint8", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_INDEX_TYPE_UINT8_FEATURES_EXT},
    {"VK_EXT_line_rasterization", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_LINE_RASTERIZATION_FEATURES_EXT},
    {"VK_EXT_multi_draw", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MULTI_DRAW_FEATURES_EXT},
    {"VK_EXT_mutable_descriptor_type",
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MUTABLE_DESCRIPTOR_TYPE_FEATURES_EXT},
    {"VK_EXT_non_seamless_cube_map", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_NON_SEAMLESS_CUBE_MAP_FEATURES_EXT},
    {"VK_EXT_primitive_topology_list_restart",
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PRIMITIVE_TOPOLOGY_LIST_RESTART_FEATURES_EXT},
    {"VK_EXT_primitives_generated_query",
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PRIMITIVES_GENERATED_QUERY_FEATURES_EXT},
    {"VK_EXT_provoking_vertex", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROVOKING_VERTEX_FEATURES_EXT},
    {"VK_EXT_robustness2", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT},
    {"VK_EXT_sample_locations", 0},
    {"VK_EXT_shader_atomic_float", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT},
    {"VK_EXT_shader_image_atomic_int64",
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT},
    {"VK_EXT_shader_viewport_index_layer", 0},
    {"VK_EXT_transform_feedback", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_FEATURES_EXT},
    {"VK_EXT_vertex_attribute_divisor",
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VERTEX_ATTRIBUTE_DIVISOR_FEATURES_EXT},
    {"VK_EXT_vertex_input_dynamic_state",
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VERTEX_INPUT_DYNAMIC_STATE_FEATURES_EXT},
    {"VK_KHR_external_memory_fd", 0},
    {"VK_KHR_external_semaphore_fd", 0},
    {"VK_KHR_maintenance1", 0},
    {"VK_KHR_pipeline_executable_properties",
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR},
    {"VK_KHR_push_descriptor", 0},
    {"VK_KHR_swapchain", 0},
};

static const extension recent_extensions[] = {
    {"VK_EXT_attachment_feedback_loop_layout",
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ATTACHMENT_FEEDBACK_LOOP_LAYOUT_FEATURES_EXT},
    {"VK_EXT_depth_bias_control", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DEPTH_BIAS_CONTROL_FEATURES_EXT},
    {"VK_EXT_graphics_pipeline_library",
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT},
    {"VK_EXT_host_image_copy", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_HOST_IMAGE_COPY_FEATURES_EXT},
    {"VK_EXT_shader_object", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_FEATURES_EXT},
    {"VK_KHR_dynamic_rendering_local_read",
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DYNAMIC_RENDERING_LOCAL_READ_FEATURES_KHR},
    {"VK_KHR_maintenance5", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_5_FEATURES},
    {"VK_KHR_maintenance6", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_6_FEATURES},
    {"VK_KHR_pipeline_library", 0},
    {"VK_KHR_shader_subgroup_rotate", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_ROTATE_FEATURES_KHR},
};

/* Adds a zeroed struct of features to a chain. None is larger than this. */
static void *chain_features(gpu *g, void *chain, VkStructureType type)
{
    VkBaseOutStructure *features = arena_alloc(&g->memory, 1, sizeof(VkPhysicalDeviceFeatures2));
    REQUIRE(features);
    *features = (VkBaseOutStructure){type, chain};
    return features;
}

VkResult gpu_create_device(gpu *g, const VkAllocationCallbacks *callbacks, VkDevice *device)
{
    const char *extensions[COUNT_OF(usual_extensions) + COUNT_OF(recent_extensions) + 1];
    uint32_t count = 0;
    void *chain = NULL;
    for (size_t i = 0;
         i < COUNT_OF(usual_extensions) + (g->has_recent_extensions ? COUNT_OF(recent_extensions) : 0); i++) {
        extension each = i < COUNT_OF(usual_extensions) ? usual_extensions[i]
                                                        : recent_extensions[i - COUNT_OF(usual_extensions)];
        extensions[count++] = each.name;
        if (each.features)
            chain = chain_features(g, chain, each.features);
    }
    if (g->extension)
        extensions[count++] = g->extension;
    chain = chain_features(g, chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);
    chain = chain_features(g, chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    chain = chain_features(g, chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES);
    chain = chain_features(g, chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
    vkGetPhysicalDeviceFeatures2(g->physical, chain);
    VkDeviceQueueCreateInfo *queue = INFO(VkDeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                          .pQueuePriorities = &(float){1});
    return vkCreateDevice(g->physical,
                          INFO(VkDeviceCreateInfo, DEVICE_CREATE_INFO, .pNext = chain,
                               .queueCreateInfoCount = 1, .pQueueCreateInfos = queue,
                               .enabledExtensionCount = count, .ppEnabledExtensionNames = extensions),
                          callbacks, device);
}

static VkBool32 on_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                           VkDebugUtilsMessageTypeFlagsEXT types,
                           const VkDebugUtilsMessengerCallbackDataEXT *data, void *context)
{
    (void)severity;
    (void)types;
    gpu *g = context;
    /* The loader's messages are about the machine's set-up, or repeat a failure of the driver's. */
    if (!data->pMessageIdName || strcmp(data->pMessageIdName, "Loader Message") != 0)
        array_push(&g->memory, &g->messages, arena_strdup(&g->memory, data->pMessage));
    return VK_FALSE;
}

static gpu *open_gpu(bool validated, const char *const *own_extension, bool is_recent)
{
    gpu *g = calloc(1, sizeof *g);
    assert_non_null(g);
    g->is_tilewave = !other_driver();
    g->extension = own_extension ? *own_extension : NULL;
    g->has_recent_extensions = is_recent;
    g->compiler = shaderc_compiler_initialize();
    g->instance = gpu_create_instance(validated);
    CHECK(GPU_INSTANCE_FUNCTION(g, vkCreateDebugUtilsMessengerEXT)(
        g->instance,
        INFO(VkDebugUtilsMessengerCreateInfoEXT, DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
             .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                                VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
             .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT |
                            VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                            VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
             .pfnUserCallback = on_message, .pUserData = g),
        NULL, &g->messenger));
    CHECK(vkEnumeratePhysicalDevices(g->instance, &(uint32_t){1}, &g->physical));
    CHECK(gpu_create_device(g, NULL, &g->device));
    vkGetDeviceQueue(g->device, 0, 0, &g->queue);
    g->pool = GPU_CREATE(g, CommandPool,
                         INFO(VkCommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO,
                              .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT));
    g->commands = gpu_new_commands(g, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    gpu_begin_commands(g->commands);
    return g;
}

int gpu_set_up(void **state)
{
    *state = open_gpu(true, *state, false);
    return 0;
}

int gpu_set_up_recent(void **state)
{
    static const char folder[] = TEST_BUILD_DIR "/layers/manifest";
    bool has_layer = access(folder, R_OK) == 0;
    if (has_layer)
        setenv("VK_LAYER_PATH", folder, true);
    *state = open_gpu(has_layer, NULL, true);
    unsetenv("VK_LAYER_PATH");
    return 0;
}

int gpu_set_up_unvalidated(void **state)
{
    *state = open_gpu(false, NULL, false);
    return 0;
}

int gpu_tear_down(void **state)
{
    gpu *g = *state;
    vkDeviceWaitIdle(g->device);
    /* Every handle is a pointer, so all vkDestroy* functions can be called through one type. */
    typedef void destroyer(VkDevice, void *, const VkAllocationCallbacks *);
    for (size_t i = g->objects.count; i-- > 0;)
        ((destroyer *)g->objects.data[i].destroy)(g->device, g->objects.data[i].handle, NULL);
    vkDestroyDevice(g->device, NULL);
    GPU_INSTANCE_FUNCTION(g, vkDestroyDebugUtilsMessengerEXT)(g->instance, g->messenger, NULL);
    vkDestroyInstance(g->instance, NULL);
    shaderc_compiler_release(g->compiler);

    size_t unexpected = g->messages.count;
    for (size_t i = 0; i < MIN(unexpected, 4); i++)
        print_error("unexpected message: %s\n", g->messages.data[i]);
    arena_free(&g->memory);
    free(g);
    return unexpected ? -1 : 0;
}

gpu *gpu_only_tilewave(void **state)
{
    if (other_driver())
        skip();
    return *state;
}

void gpu_expect_message(gpu *g, const char *text)
{
    if (g->messages.count != 1 || !strstr(g->messages.data[0], text))
        fail_msg("expected one message with '%s', and got %zu", text, g->messages.count);
    g->messages.count = 0;
}

void gpu_own(gpu *g, void *handle, PFN_vkVoidFunction destroy)
{
    assert_true(array_push(&g->memory, &g->objects, (gpu_object){handle, destroy}));
}

VkCommandBuffer gpu_new_commands(gpu *g, VkCommandBufferLevel level)
{
    VkCommandBuffer commands;
    CHECK(vkAllocateCommandBuffers(g->device,
                                   INFO(VkCommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO,
                                        .commandPool = g->pool, .level = level, .commandBufferCount = 1),
                                   &commands));
    return commands;
}

void gpu_begin_commands(VkCommandBuffer commands)
{
    CHECK(vkBeginCommandBuffer(commands, INFO(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO)));
}

void gpu_submit(gpu *g, VkCommandBuffer commands, VkFence fence)
{
    CHECK(vkQueueSubmit(
        g->queue, 1, INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands),
        fence));
}

void gpu_barrier(gpu *g)
{
    VkMemoryBarrier *barrier = INFO(
        VkMemoryBarrier, MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT);
    vkCmdPipelineBarrier(g->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, barrier, 0,
                         NULL, 0, NULL);
}

void gpu_run(gpu *g)
{
    gpu_barrier(g);
    CHECK(vkEndCommandBuffer(g->commands));
    gpu_submit(g, g->commands, VK_NULL_HANDLE);
    CHECK(vkQueueWaitIdle(g->queue));
    gpu_begin_commands(g->commands);
}

/* The resource is bound one alignment into its memory, so that a driver that ignores the offset fails the
 * test. */
static VkDeviceMemory allocate(gpu *g, VkMemoryRequirements needs, void **data)
{
    VkDeviceMemory memory;
    CHECK(vkAllocateMemory(g->device,
                           INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO,
                                .pNext = INFO(VkMemoryAllocateFlagsInfo, MEMORY_ALLOCATE_FLAGS_INFO,
                                              .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT),
                                .allocationSize = needs.alignment + needs.size),
                           NULL, &memory));
    gpu_own(g, memory, (PFN_vkVoidFunction)vkFreeMemory);
    CHECK(vkMapMemory(g->device, memory, needs.alignment, VK_WHOLE_SIZE, 0, data));
    return memory;
}

gpu_buffer gpu_new_buffer(gpu *g, const void *data, size_t size)
{
    VkBufferUsageFlags usage =
        VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
        VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
        VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
        VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
        VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
        VK_BUFFER_USAGE_CONDITIONAL_RENDERING_BIT_EXT | VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT |
        VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_COUNTER_BUFFER_BIT_EXT;
    gpu_buffer buffer = {
        .handle = GPU_CREATE(g, Buffer,
                             INFO(VkBufferCreateInfo, BUFFER_CREATE_INFO, .size = size, .usage = usage))};
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(g->device, buffer.handle, &needs);
    CHECK(vkBindBufferMemory(g->device, buffer.handle, allocate(g, needs, &buffer.data), needs.alignment));
    memset(buffer.data, 0, size);
    if (data)
        memcpy(buffer.data, data, size);
    return buffer;
}

VkImageAspectFlags gpu_aspects(VkFormat format)
{
    if (format < VK_FORMAT_D16_UNORM || format > VK_FORMAT_D32_SFLOAT_S8_UINT)
        return VK_IMAGE_ASPECT_COLOR_BIT;
    return (format != VK_FORMAT_S8_UINT ? VK_IMAGE_ASPECT_DEPTH_BIT : 0) |
           (format >= VK_FORMAT_S8_UINT ? VK_IMAGE_ASPECT_STENCIL_BIT : 0);
}

gpu_image *gpu_new_image(gpu *g, VkImageCreateInfo info)
{
    info.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO;
    info.extent = (VkExtent3D){info.extent.width, MAX(info.extent.height, 1), MAX(info.extent.depth, 1)};
    info.mipLevels = MAX(info.mipLevels, 1);
    info.arrayLayers = MAX(info.arrayLayers, 1);
    info.samples = MAX(info.samples, VK_SAMPLE_COUNT_1_BIT);
    info.usage |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    gpu_image *image = arena_new(&g->memory, gpu_image);
    *image = (gpu_image){
        .handle = GPU_CREATE(g, Image, &info),
        .info = info,
        .whole = {gpu_aspects(info.format), 0, info.mipLevels, 0, info.arrayLayers},
    };
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(g->device, image->handle, &needs);
    CHECK(vkBindImageMemory(g->device, image->handle, allocate(g, needs, &image->data), needs.alignment));
    return image;
}

VkImageView gpu_new_view(gpu *g, const gpu_image *image, VkImageViewCreateInfo info)
{
    info.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO;
    info.image = image->handle;
    if (!info.format)
        info.format = image->info.format;
    if (!info.subresourceRange.levelCount)
        info.subresourceRange = image->whole;
    info.subresourceRange.aspectMask = image->whole.aspectMask;
    return GPU_CREATE(g, ImageView, &info);
}

void gpu_transition(gpu *g, gpu_image *image, VkImageLayout layout)
{
    VkImageMemoryBarrier *barrier = INFO(
        VkImageMemoryBarrier, IMAGE_MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT, .oldLayout = image->layout,
        .newLayout = layout, .image = image->handle, .subresourceRange = image->whole);
    vkCmdPipelineBarrier(g->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         0, 0, NULL, 0, NULL, 1, barrier);
    image->layout = layout;
}

VkExtent3D gpu_level_extent(const gpu_image *image, uint32_t level)
{
    VkExtent3D size = image->info.extent;
    return (VkExtent3D){MAX(size.width >> level, 1), MAX(size.height >> level, 1),
                        MAX(size.depth >> level, 1)};
}

static VkBufferImageCopy whole_level(const gpu_image *image, uint32_t level)
{
    return (VkBufferImageCopy){
        .imageSubresource = {image->whole.aspectMask, level, 0, image->info.arrayLayers},
        .imageExtent = gpu_level_extent(image, level)};
}

void gpu_write_image(gpu *g, gpu_image *image, uint32_t level, const void *data, size_t size)
{
    VkBufferImageCopy region = whole_level(image, level);
    gpu_transition(g, image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdCopyBufferToImage(g->commands, gpu_new_buffer(g, data, size).handle, image->handle, image->layout, 1,
                           &region);
}

void *gpu_read_aspect(gpu *g, gpu_image *image, uint32_t level, VkImageAspectFlags aspect)
{
    const size_t largest_texel = 16;
    VkBufferImageCopy region = whole_level(image, level);
    region.imageSubresource.aspectMask = aspect;
    VkExtent3D size = region.imageExtent;
    gpu_buffer buffer = gpu_new_buffer(
        g, NULL, largest_texel * size.width * size.height * size.depth * image->info.arrayLayers);
    gpu_transition(g, image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    vkCmdCopyImageToBuffer(g->commands, image->handle, image->layout, buffer.handle, 1, &region);
    gpu_run(g);
    return buffer.data;
}

void *gpu_read_image(gpu *g, gpu_image *image, uint32_t level)
{
    return gpu_read_aspect(g, image, level, image->whole.aspectMask);
}

VkSemaphore gpu_new_timeline(gpu *g, uint64_t value)
{
    return GPU_CREATE(
        g, Semaphore,
        INFO(VkSemaphoreCreateInfo, SEMAPHORE_CREATE_INFO,
             .pNext = INFO(VkSemaphoreTypeCreateInfo, SEMAPHORE_TYPE_CREATE_INFO,
                           .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE, .initialValue = value)));
}
