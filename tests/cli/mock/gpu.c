/* A Vulkan driver that passes for a GPU by lending Tilewave some of a GPU's shortcomings. It ends the process
 * if the client ignores one that the validation layer would not notice.
 *
 * Its device-local memory is always out of the host's reach. $MOCK_GPU may name more:
 *
 *   modest       no optional feature, no filtering or blending of RGBA32F, no D32, and some minimal limits
 *   two-stage    no tessellation or geometry shaders
 *   old          Vulkan 1.0
 *   subset       VK_KHR_portability_subset, with none of its features
 *   full         no room in device-local memory
 *   chatty       reports a harmless error as it starts
 *   mute-fault   cannot make a pipeline
 *   told-fault   the same, and says why after another harmless error
 */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vk_icd.h>

#include "base/util.h"

#define EXPORT __attribute__((visibility("default")))
#define REAL(name) ((PFN_vk##name)real_lookup(the_instance, "vk" #name))

enum {
    DEVICE_TYPE,
    HOST_TYPE,
    BOTH_TYPES = 1 << DEVICE_TYPE | 1 << HOST_TYPE
};

static PFN_vkGetInstanceProcAddr real_lookup;
static VkInstance the_instance;
static VkDebugUtilsMessengerCreateInfoEXT listener;

/* The client maps and binds each allocation before it makes the next. */
static bool last_memory_is_local, last_buffer_is_geometry;

static bool is(const char *trait)
{
    const char *traits = getenv("MOCK_GPU");
    return traits && strstr(traits, trait);
}

static void require(bool condition, const char *what)
{
    if (condition)
        return;
    fprintf(stderr, "mock: %s\n", what);
    abort();
}

static void say(const char *text)
{
    VkDebugUtilsMessengerCallbackDataEXT data = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CALLBACK_DATA_EXT, .pMessage = text};
    listener.pfnUserCallback(VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
                             VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT, &data, listener.pUserData);
}

static void *find_link(const void *head, VkStructureType type)
{
    VkBaseOutStructure *link = (VkBaseOutStructure *)head;
    while (link && link->sType != type)
        link = link->pNext;
    return link;
}

static VkResult CreateInstance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator,
                               VkInstance *instance)
{
    listener = *(VkDebugUtilsMessengerCreateInfoEXT *)find_link(
        info, VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT);
    if (is("chatty"))
        say("no second card was found");
    VkResult result = REAL(CreateInstance)(info, allocator, instance);
    the_instance = *instance;
    return result;
}

static void GetPhysicalDeviceProperties(VkPhysicalDevice physical, VkPhysicalDeviceProperties *p)
{
    REAL(GetPhysicalDeviceProperties)(physical, p);
    snprintf(p->deviceName, sizeof p->deviceName, "Mock");
    p->apiVersion = is("old") ? VK_API_VERSION_1_0 : VK_API_VERSION_1_1;
    if (is("modest")) {
        p->limits.maxVertexOutputComponents = p->limits.maxFragmentInputComponents = 64;
        p->limits.maxComputeWorkGroupInvocations = 128;
    }
}

static void GetPhysicalDeviceProperties2(VkPhysicalDevice physical, VkPhysicalDeviceProperties2 *p)
{
    REAL(GetPhysicalDeviceProperties2)(physical, p);
    GetPhysicalDeviceProperties(physical, &p->properties);
    VkPhysicalDeviceSubgroupProperties *subgroups =
        find_link(p, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES);
    VkPhysicalDevicePortabilitySubsetPropertiesKHR *subset =
        find_link(p, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PORTABILITY_SUBSET_PROPERTIES_KHR);
    if (subset)
        subset->minVertexInputBindingStrideAlignment = 4;
    if (subgroups && is("modest"))
        subgroups->supportedStages = VK_SHADER_STAGE_COMPUTE_BIT;
}

static void GetPhysicalDeviceFeatures(VkPhysicalDevice physical, VkPhysicalDeviceFeatures *features)
{
    REAL(GetPhysicalDeviceFeatures)(physical, features);
    if (is("modest"))
        *features = (VkPhysicalDeviceFeatures){.robustBufferAccess = true};
    if (is("two-stage"))
        features->tessellationShader = features->geometryShader = false;
}

static void GetPhysicalDeviceFeatures2(VkPhysicalDevice physical, VkPhysicalDeviceFeatures2 *features)
{
    REAL(GetPhysicalDeviceFeatures2)(physical, features);
    GetPhysicalDeviceFeatures(physical, &features->features);
}

static VkResult EnumerateDeviceExtensionProperties(VkPhysicalDevice physical, const char *layer,
                                                   uint32_t *count, VkExtensionProperties *list)
{
    if (!is("modest") && !is("subset"))
        return REAL(EnumerateDeviceExtensionProperties)(physical, layer, count, list);
    *count = is("subset");
    if (list && *count)
        *list = (VkExtensionProperties){VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME, 1};
    return VK_SUCCESS;
}

static VkResult CreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkDevice *device)
{
    VkDeviceCreateInfo passed = *info;
    if (is("subset")) {
        require(info->enabledExtensionCount == 1, "VK_KHR_portability_subset is not enabled");
        passed.enabledExtensionCount = 0;
    }
    return REAL(CreateDevice)(physical, &passed, allocator, device);
}

static void GetPhysicalDeviceFormatProperties(VkPhysicalDevice physical, VkFormat format,
                                              VkFormatProperties *p)
{
    REAL(GetPhysicalDeviceFormatProperties)(physical, format, p);
    if (is("modest") && format == VK_FORMAT_R32G32B32A32_SFLOAT)
        p->optimalTilingFeatures &= ~(VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT |
                                      VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT);
    if (is("modest") && format == VK_FORMAT_D32_SFLOAT)
        p->optimalTilingFeatures &= ~VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT;
}

static void GetPhysicalDeviceMemoryProperties(VkPhysicalDevice physical, VkPhysicalDeviceMemoryProperties *p)
{
    (void)physical;
    *p = (VkPhysicalDeviceMemoryProperties){
        .memoryTypeCount = 2,
        .memoryTypes = {[DEVICE_TYPE] = {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0},
                        [HOST_TYPE] = {VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                           VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                                       1}},
        .memoryHeapCount = 2,
        .memoryHeaps = {{1 << 30, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}, {1 << 30, 0}}};
}

static VkResult CreateBuffer(VkDevice device, const VkBufferCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkBuffer *buffer)
{
    last_buffer_is_geometry =
        info->usage & (VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                       VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    return REAL(CreateBuffer)(device, info, allocator, buffer);
}

static void GetBufferMemoryRequirements(VkDevice device, VkBuffer buffer, VkMemoryRequirements *needs)
{
    REAL(GetBufferMemoryRequirements)(device, buffer, needs);
    needs->memoryTypeBits = BOTH_TYPES;
}

static void GetImageMemoryRequirements(VkDevice device, VkImage image, VkMemoryRequirements *needs)
{
    REAL(GetImageMemoryRequirements)(device, image, needs);
    needs->memoryTypeBits = BOTH_TYPES;
}

static VkResult AllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info,
                               const VkAllocationCallbacks *allocator, VkDeviceMemory *memory)
{
    last_memory_is_local = info->memoryTypeIndex == DEVICE_TYPE;
    if (last_memory_is_local && is("full"))
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    VkMemoryAllocateInfo passed = *info;
    passed.memoryTypeIndex = 0;
    return REAL(AllocateMemory)(device, &passed, allocator, memory);
}

static VkResult BindBufferMemory(VkDevice device, VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset)
{
    require(!last_buffer_is_geometry || last_memory_is_local || is("full"),
            "geometry is in the host's memory");
    return REAL(BindBufferMemory)(device, buffer, memory, offset);
}

static VkResult CreateGraphicsPipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                        const VkGraphicsPipelineCreateInfo *infos,
                                        const VkAllocationCallbacks *allocator, VkPipeline *pipelines)
{
    if (is("told-fault")) {
        say("the shader cache is read-only");
        say("the compiler ran out of registers");
    }
    if (is("fault"))
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    return REAL(CreateGraphicsPipelines)(device, cache, count, infos, allocator, pipelines);
}

static PFN_vkVoidFunction GetDeviceProcAddr(VkDevice device, const char *name);

static PFN_vkVoidFunction replace(const char *name, PFN_vkVoidFunction real)
{
#define OWN(name) {"vk" #name, (PFN_vkVoidFunction)(name)}
    static const struct {
        const char *name;
        PFN_vkVoidFunction function;
    } own[] = {OWN(CreateInstance),
               OWN(GetPhysicalDeviceProperties),
               OWN(GetPhysicalDeviceProperties2),
               OWN(GetPhysicalDeviceFeatures),
               OWN(GetPhysicalDeviceFeatures2),
               OWN(EnumerateDeviceExtensionProperties),
               OWN(CreateDevice),
               OWN(GetPhysicalDeviceFormatProperties),
               OWN(GetPhysicalDeviceMemoryProperties),
               OWN(CreateBuffer),
               OWN(GetBufferMemoryRequirements),
               OWN(GetImageMemoryRequirements),
               OWN(AllocateMemory),
               OWN(BindBufferMemory),
               OWN(CreateGraphicsPipelines),
               OWN(GetDeviceProcAddr)};
    for (size_t i = 0; real && i < COUNT_OF(own); i++) {
        if (strcmp(name, own[i].name) == 0)
            return own[i].function;
    }
    return real;
}

static PFN_vkVoidFunction GetDeviceProcAddr(VkDevice device, const char *name)
{
    return replace(name, REAL(GetDeviceProcAddr)(device, name));
}

EXPORT PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *name)
{
    return replace(name, real_lookup(instance, name));
}

EXPORT VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version)
{
    void *driver = dlopen(TEST_BUILD_DIR "/libvulkan_tilewave.so", RTLD_NOW);
    require(driver, "cannot load Tilewave");
    real_lookup = (PFN_vkGetInstanceProcAddr)dlsym(driver, "vk_icdGetInstanceProcAddr");
    PFN_vkNegotiateLoaderICDInterfaceVersion negotiate =
        dlsym(driver, "vk_icdNegotiateLoaderICDInterfaceVersion");
    return negotiate(version);
}
