/* Tests the driver as the loader and an application first meet it: identity, entry points, memory and
 * allocators. */
#include <dirent.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/driver/gpu.h"
#include "tests/driver/header.h"

static void says_what_it_is(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    VkPhysicalDeviceDriverProperties *driver =
        INFO(VkPhysicalDeviceDriverProperties, PHYSICAL_DEVICE_DRIVER_PROPERTIES,
             .conformanceVersion = {9, 9, 9, 9});
    VkPhysicalDeviceProperties2 *all =
        INFO(VkPhysicalDeviceProperties2, PHYSICAL_DEVICE_PROPERTIES_2, .pNext = driver);
    GPU_INSTANCE_FUNCTION(g, vkGetPhysicalDeviceProperties2KHR)(g->physical, all);
    assert_memory_equal(all->properties.deviceName, "Tilewave", strlen("Tilewave"));
    assert_int_equal(all->properties.deviceType, VK_PHYSICAL_DEVICE_TYPE_CPU);
    assert_string_equal(driver->driverName, "Tilewave");
    assert_memory_equal(&driver->conformanceVersion, &(VkConformanceVersion){0},
                        sizeof(VkConformanceVersion));

    VkExtensionProperties extension;
    uint32_t count = 1;
    assert_int_equal(vkEnumerateDeviceExtensionProperties(g->physical, NULL, &count, &extension),
                     VK_INCOMPLETE);
    assert_int_equal(count, 1);
    assert_null(vkGetDeviceProcAddr(g->device, "vkCmdBeginRenderingKHR"));
    assert_null(vkGetDeviceProcAddr(g->device, "vkCmdDrawMeshTasksEXT"));
}

/* Moves past the next prototype in a header's text. False if there is none. */
static bool next_command(const char **at, char name[128])
{
    const char *found = strstr(*at, "VKAPI_CALL vk");
    *at = found ? found + 1 : NULL;
    return found && sscanf(found, "VKAPI_CALL %127[^(]", name) == 1;
}

static void has_every_core_entry_point_and_exports_none(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    void *library = dlopen(TEST_BUILD_DIR "/libvulkan_tilewave.so", RTLD_NOW);
    assert_non_null(library);
    assert_null(dlsym(library, "raster_device_create"));
    PFN_vkGetInstanceProcAddr find = dlsym(library, "vk_icdGetInstanceProcAddr");
    assert_non_null(find);
    VkInstance instance;
    CHECK(((PFN_vkCreateInstance)find(NULL, "vkCreateInstance"))(
        INFO(VkInstanceCreateInfo, INSTANCE_CREATE_INFO), NULL, &instance));

    unsigned found = 0;
    char name[128];
    for (const char *at = header_read_before(&g->memory, "VK_VERSION_1_4"); next_command(&at, name);) {
        if (!(find(instance, name) || find(NULL, name)) || dlsym(library, name))
            fail_msg("%s is missing or exported", name);
        found++;
    }
    assert_int_equal(found, 137 + 28 + 13 + 37);
    ((PFN_vkDestroyInstance)find(instance, "vkDestroyInstance"))(instance, NULL);
    dlclose(library);
}

/* Other vendors' commands in an extension's part of the header need a second extension. */
static void has_the_commands_of_every_device_extension(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    VkExtensionProperties extensions[256];
    uint32_t count = COUNT_OF(extensions), found = 0;
    CHECK(vkEnumerateDeviceExtensionProperties(g->physical, NULL, &count, extensions));
    const char *names[COUNT_OF(extensions)], *header = header_read(&g->memory);
    for (uint32_t i = 0; i < count; i++)
        names[i] = extensions[i].extensionName;
    VkDevice device;
    CHECK(vkCreateDevice(g->physical,
                         INFO(VkDeviceCreateInfo, DEVICE_CREATE_INFO, .enabledExtensionCount = count,
                              .ppEnabledExtensionNames = names),
                         NULL, &device));
    for (uint32_t i = 0; i < count; i++) {
        char name[128];
        for (const char *at = header_extension(&g->memory, header, names[i]); next_command(&at, name);) {
            if (strstr(name, "PhysicalDevice") || !(strstr(name, "KHR") || strstr(name, "EXT")))
                continue;
            /* These exist only beside extensions that the driver lacks. */
            if (strstr(name, "Conservative") || strstr(name, "Overestimation") ||
                strstr(name, "SampleLocations") || strstr(name, "DepthClampRange") ||
                strstr(name, "DescriptorBuffer"))
                continue;
            if (!vkGetDeviceProcAddr(device, name))
                fail_msg("%s lacks %s", names[i], name);
            found++;
        }
    }
    assert_true(found > 0);
    vkDestroyDevice(device, NULL);
}

static int count_threads(void)
{
    DIR *tasks = opendir("/proc/self/task");
    REQUIRE(tasks);
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(tasks));)
        count += entry->d_name[0] != '.';
    closedir(tasks);
    return count;
}

static void listing_devices_starts_no_thread(void **state)
{
    gpu_only_tilewave(state);
    int before = count_threads();
    VkInstance instance = gpu_create_instance(false);
    VkPhysicalDevice physical;
    CHECK(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical));
    vkGetPhysicalDeviceProperties(physical, &(VkPhysicalDeviceProperties){0});
    assert_int_equal(count_threads(), before);
    vkDestroyInstance(instance, NULL);
}

static void memory_is_zeroed_and_committed_lazily(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    const size_t large = 64 << 20, sizes[] = {100, 100, 5000, large, large};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        VkDeviceMemory memory;
        uint8_t *data;
        CHECK(vkAllocateMemory(g->device,
                               INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .allocationSize = sizes[i]),
                               NULL, &memory));
        CHECK(vkMapMemory(g->device, memory, 0, VK_WHOLE_SIZE, 0, (void **)&data));
        assert_int_equal((uintptr_t)data % 64, 0);
        if (sizes[i] == large) {
            unsigned char resident;
            assert_int_equal(mincore(data + large / 2, 1, &resident), 0);
            assert_false(resident & 1);
        }
        for (size_t j = sizes[i] - 100; j < sizes[i]; j++)
            assert_int_equal(data[j]++, 0);
        vkFreeMemory(g->device, memory, NULL);
    }
}

/* Both kinds of struct are answered from one record, so a member that is mapped to the wrong field shows up
 * as a difference. */
static void small_structs_agree_with_those_of_a_version(void **state)
{
    gpu *g = *state;
    VkPhysicalDeviceVulkan11Properties *v11 =
        INFO(VkPhysicalDeviceVulkan11Properties, PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES);
    VkPhysicalDeviceVulkan13Properties *v13 =
        INFO(VkPhysicalDeviceVulkan13Properties, PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES, .pNext = v11);
    VkPhysicalDeviceMaintenance3Properties *sizes =
        INFO(VkPhysicalDeviceMaintenance3Properties, PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES, .pNext = v13);
    VkPhysicalDeviceSubgroupProperties *subgroups =
        INFO(VkPhysicalDeviceSubgroupProperties, PHYSICAL_DEVICE_SUBGROUP_PROPERTIES, .pNext = sizes);
    VkPhysicalDeviceProperties2 *all =
        INFO(VkPhysicalDeviceProperties2, PHYSICAL_DEVICE_PROPERTIES_2, .pNext = subgroups);
    vkGetPhysicalDeviceProperties2(g->physical, all);
    assert_true(all->properties.apiVersion >= VK_API_VERSION_1_3);
    assert_true(sizes->maxMemoryAllocationSize >= 1 << 30);
    assert_int_equal(sizes->maxMemoryAllocationSize, v11->maxMemoryAllocationSize);
    assert_int_equal(subgroups->supportedOperations, v11->subgroupSupportedOperations);
    assert_in_range(subgroups->subgroupSize, v13->minSubgroupSize, v13->maxSubgroupSize);
}

static VkBool32 on_report(VkDebugReportFlagsEXT flags, VkDebugReportObjectTypeEXT type, uint64_t object,
                          size_t location, int32_t code, const char *prefix, const char *text, void *heard)
{
    (void)flags, (void)type, (void)object, (void)location, (void)code, (void)prefix;
    *(int *)heard +=
        strstr(text, "bufferDeviceAddressCaptureReplay of VkPhysicalDeviceBufferDeviceAddressFeatures") !=
        NULL;
    return VK_FALSE;
}

static void a_missing_feature_is_named_to_both_kinds_of_callback(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    int heard = 0;
    VkDebugReportCallbackEXT callback;
    CHECK(GPU_INSTANCE_FUNCTION(g, vkCreateDebugReportCallbackEXT)(
        g->instance,
        INFO(VkDebugReportCallbackCreateInfoEXT, DEBUG_REPORT_CALLBACK_CREATE_INFO_EXT,
             .flags = VK_DEBUG_REPORT_ERROR_BIT_EXT, .pfnCallback = on_report, .pUserData = &heard),
        NULL, &callback));
    const void *wanted =
        INFO(VkPhysicalDeviceBufferDeviceAddressFeatures, PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES,
             .bufferDeviceAddress = true, .bufferDeviceAddressCaptureReplay = true);
    VkResult result = vkCreateDevice(
        g->physical, INFO(VkDeviceCreateInfo, DEVICE_CREATE_INFO, .pNext = wanted), NULL, &(VkDevice){0});
    GPU_INSTANCE_FUNCTION(g, vkDestroyDebugReportCallbackEXT)(g->instance, callback, NULL);
    assert_int_equal(result, VK_ERROR_FEATURE_NOT_PRESENT);
    assert_int_equal(heard, 1);
    gpu_expect_message(g, "bufferDeviceAddressCaptureReplay");
}

typedef struct allocation_count {
    int live, allowed;
} allocation_count;

static void *counted_alloc(void *context, size_t size, size_t alignment, VkSystemAllocationScope scope)
{
    (void)scope;
    allocation_count *counts = context;
    if (counts->allowed-- <= 0)
        return NULL;
    counts->live++;
    return aligned_alloc(alignment, align_up(size, alignment));
}

static void counted_free(void *context, void *memory)
{
    ((allocation_count *)context)->live -= memory != NULL;
    free(memory);
}

static void *counted_realloc(void *context, void *old, size_t size, size_t alignment,
                             VkSystemAllocationScope scope)
{
    return old ? realloc(old, size) : counted_alloc(context, size, alignment, scope);
}

static void objects_use_the_allocation_callbacks(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    allocation_count counts = {.allowed = 1000};
    VkAllocationCallbacks callbacks = {&counts, counted_alloc, counted_realloc, counted_free, NULL, NULL};
    VkDevice device;
    CHECK(gpu_create_device(g, &callbacks, &device));
    int of_device = counts.live;
    VkCommandPool pool;
    CHECK(vkCreateCommandPool(device, INFO(VkCommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO), NULL, &pool));
    assert_int_equal(counts.live, of_device + 1);

    VkCommandBuffer buffers[3];
    VkCommandBufferAllocateInfo *info = INFO(VkCommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO,
                                             .commandPool = pool, .commandBufferCount = COUNT_OF(buffers));
    counts.allowed = 2;
    assert_int_equal(vkAllocateCommandBuffers(device, info, buffers), VK_ERROR_OUT_OF_HOST_MEMORY);
    gpu_expect_message(g, "out of host memory");
    assert_int_equal(counts.live, of_device + 1);
    assert_null(buffers[0]);

    counts.allowed = 3;
    CHECK(vkAllocateCommandBuffers(device, info, buffers));
    vkDestroyCommandPool(device, pool, NULL);
    vkDestroyDevice(device, &callbacks);
    assert_int_equal(counts.live, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(listing_devices_starts_no_thread),
        GPU_TEST(says_what_it_is),
        GPU_TEST(small_structs_agree_with_those_of_a_version),
        GPU_TEST_UNVALIDATED(a_missing_feature_is_named_to_both_kinds_of_callback),
        GPU_TEST_UNVALIDATED(has_every_core_entry_point_and_exports_none),
        GPU_TEST_UNVALIDATED(has_the_commands_of_every_device_extension),
        GPU_TEST_UNVALIDATED(memory_is_zeroed_and_committed_lazily),
        GPU_TEST_UNVALIDATED(objects_use_the_allocation_callbacks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
