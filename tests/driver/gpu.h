/* A Vulkan device for one test, reached through the real loader, with its buffers and images.
 *
 * It runs under the validation layer if that is installed, and any message fails the test.
 * TILEWAVE_TEST_DRIVER may name another driver's manifest, to check the tests themselves. */
#pragma once

#include <stdlib.h>

#include <shaderc/shaderc.h>
#include <vulkan/vulkan_core.h>

#include "base/array.h"
#include "tests/test.h"

/* assert_true, in a form that tells static analysis that a failure does not return. */
#define REQUIRE(condition)              \
    do {                                \
        if (!(condition)) {             \
            fail_msg("%s", #condition); \
            abort();                    \
        }                               \
    } while (0)
#define CHECK(call) assert_int_equal(call, VK_SUCCESS)
/* A pointer to a Vulkan struct: INFO(VkFenceCreateInfo, FENCE_CREATE_INFO, .flags = 0). */
#define INFO(type, name, ...) (&(type){.sType = VK_STRUCTURE_TYPE_##name, __VA_ARGS__})

/* Creates an object that lives until the test ends: GPU_CREATE(g, Fence, info). */
#define GPU_CREATE(g, type, ...)                                         \
    __extension__({                                                      \
        Vk##type object_;                                                \
        CHECK(vkCreate##type((g)->device, __VA_ARGS__, NULL, &object_)); \
        gpu_own(g, object_, (PFN_vkVoidFunction)vkDestroy##type);        \
        object_;                                                         \
    })

/* An extension's command, which the loader does not export. */
#define GPU_FUNCTION(g, name) ((PFN_##name)vkGetDeviceProcAddr((g)->device, #name))
#define GPU_INSTANCE_FUNCTION(g, name) ((PFN_##name)vkGetInstanceProcAddr((g)->instance, #name))

#define GPU_TEST(test) cmocka_unit_test_setup_teardown(test, gpu_set_up, gpu_tear_down)
/* A test that needs one more device extension than the others enable. */
#define GPU_TEST_WITH(test, extension) \
    cmocka_unit_test_prestate_setup_teardown(test, gpu_set_up, gpu_tear_down, &(const char *){extension})
/* A test without the validation layer, for calls that the layer would forbid or behaviour that only Tilewave
 * promises. */
#define GPU_TEST_UNVALIDATED(test) \
    cmocka_unit_test_setup_teardown(test, gpu_set_up_unvalidated, gpu_tear_down)

/* A test of extensions that came after Debian 12's validation layer. It runs under the newer layer that ./dev
 * test installs where it can, and otherwise under none. */
#define GPU_TEST_RECENT(test) cmocka_unit_test_setup_teardown(test, gpu_set_up_recent, gpu_tear_down)

typedef struct gpu_object {
    void *handle;
    PFN_vkVoidFunction destroy;
} gpu_object;

typedef struct gpu {
    bool is_tilewave;
    bool has_recent_extensions;
    const char *extension; /* that of GPU_TEST_WITH, or NULL */
    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger;
    VkPhysicalDevice physical;
    VkDevice device;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands; /* always recording */
    shaderc_compiler_t compiler;
    arena memory;
    ARRAY(gpu_object) objects;
    ARRAY(char *) messages;

    /* The layout and render pass that the next pipeline is created for. */
    VkPipelineLayout layout;
    VkRenderPass pass;
    uint32_t color_count;
} gpu;

typedef struct gpu_buffer {
    VkBuffer handle;
    void *data;
} gpu_buffer;

typedef struct gpu_image {
    VkImage handle;
    VkImageCreateInfo info;
    VkImageSubresourceRange whole;
    VkImageLayout layout;
    void *data;
} gpu_image;

int gpu_set_up(void **state);
int gpu_set_up_unvalidated(void **state);
int gpu_set_up_recent(void **state);
int gpu_tear_down(void **state);

/* Skips the test on another driver. */
gpu *gpu_only_tilewave(void **state);
/* An instance on the driver under test. */
VkInstance gpu_create_instance(bool validated);
/* With every feature of Vulkan 1.3 that the driver has, and the extensions that the tests use. */
VkResult gpu_create_device(gpu *g, const VkAllocationCallbacks *callbacks, VkDevice *device);
/* Asserts that exactly one message came since the last call, and that it holds `text`. */
void gpu_expect_message(gpu *g, const char *text);

void gpu_own(gpu *g, void *handle, PFN_vkVoidFunction destroy);
VkCommandBuffer gpu_new_commands(gpu *g, VkCommandBufferLevel level);
void gpu_begin_commands(VkCommandBuffer commands);
void gpu_submit(gpu *g, VkCommandBuffer commands, VkFence fence);
/* Runs what has been recorded, waits for it, and starts recording again. */
void gpu_run(gpu *g);
/* Orders everything recorded so far before everything that follows, and before the host. */
void gpu_barrier(gpu *g);

VkSemaphore gpu_new_timeline(gpu *g, uint64_t value);
/* Creates a mapped buffer with every usage. `data` may be NULL. */
gpu_buffer gpu_new_buffer(gpu *g, const void *data, size_t size);
VkImageAspectFlags gpu_aspects(VkFormat format);
/* Creates an image. Counts and sizes left at zero become one, and the transfer usages are added to its
 * `usage`. */
gpu_image *gpu_new_image(gpu *g, VkImageCreateInfo info);
/* Takes the image's format and all of it, unless `info` says otherwise. */
VkImageView gpu_new_view(gpu *g, const gpu_image *image, VkImageViewCreateInfo info);
/* Records a barrier into a layout. */
void gpu_transition(gpu *g, gpu_image *image, VkImageLayout layout);
VkExtent3D gpu_level_extent(const gpu_image *image, uint32_t level);
/* These write or read all layers of a mip level, tightly packed. Reading first runs the commands recorded so
 * far. */
void gpu_write_image(gpu *g, gpu_image *image, uint32_t level, const void *data, size_t size);
void *gpu_read_image(gpu *g, gpu_image *image, uint32_t level);
void *gpu_read_aspect(gpu *g, gpu_image *image, uint32_t level, VkImageAspectFlags aspect);
