/* `device=REPORT.json`: the driver offers only what a real device has too. */
#include <glob.h>
#include <vulkan/vulkan.h>

#include "tests/cli/run.h"
#include "tests/profile/profiles.h"

#define REPORTS HARDWARE "reports/"

static struct {
    VkInstance instance;
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceFeatures features;
} vk;

static void open_under(const char *report)
{
    setenv("TILEWAVE_PROFILE", format("mali,device=%s,mediump=fp32", report), true);
    setenv("VK_DRIVER_FILES", require_tilewave(), true);
    const VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                       .pApplicationInfo = &application};
    assert_int_equal(vkCreateInstance(&info, NULL, &vk.instance), VK_SUCCESS);
    assert_int_equal(vkEnumeratePhysicalDevices(vk.instance, &(uint32_t){1}, &vk.physical), VK_SUCCESS);
    vkGetPhysicalDeviceProperties(vk.physical, &vk.properties);
    vkGetPhysicalDeviceFeatures(vk.physical, &vk.features);
}

static int close_instance(void **state)
{
    (void)state;
    vkDestroyInstance(vk.instance, NULL);
    vk.instance = VK_NULL_HANDLE;
    unsetenv("TILEWAVE_PROFILE");
    unsetenv("VK_DRIVER_FILES");
    return 0;
}

/* Also says whether the device has a command of Vulkan 1.3. */
static VkResult try_device(const char *extension, VkPhysicalDeviceFeatures features, bool *is_new)
{
    const VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                           .pQueuePriorities = &(float){1}};
    const VkDeviceCreateInfo info = {
        VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,  .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,           .enabledExtensionCount = extension != NULL,
        .ppEnabledExtensionNames = &extension, .pEnabledFeatures = &features};
    VkDevice device;
    VkResult result = vkCreateDevice(vk.physical, &info, NULL, &device);
    if (result == VK_SUCCESS) {
        *is_new = vkGetDeviceProcAddr(device, "vkCmdBeginRendering");
        vkDestroyDevice(device, NULL);
    }
    return result;
}

static VkFormatFeatureFlags optimal_features(VkFormat format)
{
    VkFormatProperties properties;
    vkGetPhysicalDeviceFormatProperties(vk.physical, format, &properties);
    return properties.optimalTilingFeatures;
}

static void a_mali_g52_lacks_what_the_phone_lacks(void **state)
{
    (void)state;
    open_under(require_path(REPORTS "mali-g52-38040.json"));
    assert_int_equal(vk.properties.apiVersion, VK_MAKE_API_VERSION(0, 1, 1, 177));
    assert_int_equal(vk.properties.limits.maxBoundDescriptorSets, 4);
    assert_int_equal(vk.properties.limits.maxImageArrayLayers, 2048); /* Tilewave's is the lower */
    assert_int_equal(vk.properties.limits.minStorageBufferOffsetAlignment, 64);
    assert_true(vk.properties.limits.lineWidthRange[1] == 1);
    assert_true(vk.features.imageCubeArray && !vk.features.fillModeNonSolid && vk.features.geometryShader &&
                !vk.features.multiViewport);
    assert_int_equal(optimal_features(VK_FORMAT_BC1_RGB_UNORM_BLOCK), 0);
    assert_int_not_equal(optimal_features(VK_FORMAT_ETC2_R8G8B8_UNORM_BLOCK), 0);

    bool is_new = true;
    assert_int_equal(try_device("VK_KHR_16bit_storage", vk.features, &is_new), VK_SUCCESS);
    assert_false(is_new);
    assert_int_equal(try_device("VK_KHR_dynamic_rendering", vk.features, &is_new),
                     VK_ERROR_EXTENSION_NOT_PRESENT);
    assert_int_equal(try_device(NULL, (VkPhysicalDeviceFeatures){.shaderFloat64 = true}, &is_new),
                     VK_ERROR_FEATURE_NOT_PRESENT);
}

static void a_scene_renders_under_every_report(void **state)
{
    (void)state;
    require_tilewave();
    glob_t found;
    assert_int_equal(glob(format("%s*.json", require_path(REPORTS)), 0, NULL, &found), 0);
    write_fill("fill.frag", "vec4(p / 16., 0, 1)");
    for (size_t i = 0; i < found.gl_pathc; i++)
        tilewave(0, "render", "fill.frag", "--size", "16x16", "-o", "fill.png", "--profile",
                 format("portable,device=%s", found.gl_pathv[i]));
    globfree(&found);
}

static const char vulkaninfo_report[] =
    "\xef\xbb\xbf{\"capabilities\": {\"device\": {\"extensions\": {\"VK_KHR_swapchain\": 70},\r\n"
    "\"features\": {\"VkPhysicalDeviceFeatures\": {\"wideLines\": true, \"logicOp\": false}},\r\n"
    "\"properties\": {\"VkPhysicalDeviceProperties\": {\"apiVersion\": 4210688, \"limits\": {"
    "\"maxImageDimension2D\": 4096, \"minTexelOffset\": -4, \"maxComputeWorkGroupSize\": [64, 2048, 8],"
    "\"sparseAddressSpaceSize\": 18446744073709551615,"
    "\"framebufferColorSampleCounts\": [\"VK_SAMPLE_COUNT_1_BIT\", \"VK_SAMPLE_COUNT_16_BIT\"]}}},\r\n"
    "\"formats\": {\"VK_FORMAT_R8_UNORM\": {\"VkFormatProperties\": {\"optimalTilingFeatures\": "
    "[\"VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT\", \"VK_FORMAT_FEATURE_TRANSFER_DST_BIT_KHR\", "
    "\"VK_NEW_BIT\"]}}}}}}";

static void vulkaninfos_format_is_read_too(void **state)
{
    (void)state;
    write_text("gpu (16, 256 bits).json", vulkaninfo_report);
    open_under("gpu (16, 256 bits).json");
    const VkPhysicalDeviceLimits *limits = &vk.properties.limits;
    assert_int_equal(VK_API_VERSION_MINOR(vk.properties.apiVersion), 4);
    assert_true(vk.features.wideLines && !vk.features.logicOp && !vk.features.depthClamp);
    assert_int_equal(limits->minTexelOffset, -4);
    assert_memory_equal(limits->maxComputeWorkGroupSize, ((uint32_t[]){64, 1024, 8}), 3 * sizeof(uint32_t));
    assert_int_equal(limits->framebufferColorSampleCounts, VK_SAMPLE_COUNT_1_BIT);
    assert_int_equal(optimal_features(VK_FORMAT_R8_UNORM),
                     VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT | VK_FORMAT_FEATURE_TRANSFER_DST_BIT);
    VkImageFormatProperties image;
    assert_int_equal(vkGetPhysicalDeviceImageFormatProperties(vk.physical, VK_FORMAT_R8_UNORM,
                                                              VK_IMAGE_TYPE_2D, VK_IMAGE_TILING_OPTIMAL,
                                                              VK_IMAGE_USAGE_SAMPLED_BIT, 0, &image),
                     VK_SUCCESS);
    assert_int_equal(image.maxExtent.width, 4096);
    assert_int_equal(image.maxMipLevels, 13);
    bool is_new = false;
    assert_int_equal(try_device("VK_KHR_swapchain", vk.features, &is_new), VK_SUCCESS);
    assert_true(is_new);
}

static void a_bad_report_is_named(void **state)
{
    (void)state;
    require_tilewave();
    write_fill("fill.frag", "vec4(1)");
    write_text("cut.json", "{\n\"features\": {");
    write_text("other.json", "{\"version\": 1}");
    static const char *const cases[][2] = {{"mali,device=none.json", "none.json: cannot open"},
                                           {"mali,device=cut.json", "cut.json:2: "},
                                           {"mali,device=other.json", "other.json: has no apiVersion"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(tilewave(2, "render", "fill.frag", "-o", "bad.png", "--profile", cases[i][0]).err,
                        cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_mali_g52_lacks_what_the_phone_lacks, close_instance),
        cmocka_unit_test(a_scene_renders_under_every_report),
        cmocka_unit_test_teardown(vulkaninfos_format_is_read_too, close_instance),
        cmocka_unit_test(a_bad_report_is_named),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
