/* Features, properties and limits. Only what works is advertised, even where Vulkan requires more. */
#include "driver/physical_device.h"

#include <unistd.h>

#include "driver/instance.h"
#include "raster/raster.h"

/* Two stages that are both at these limits just fit in one program. */
enum {
    STAGE_SAMPLERS = RASTER_MAX_DESCRIPTORS / 8,
    STAGE_RESOURCES = RASTER_MAX_DESCRIPTORS / 2 - STAGE_SAMPLERS,
};

enum {
    DETAIL_BITS = 8 /* a level of detail from derivatives is right to that many */
};

static const VkPhysicalDeviceFeatures core_features = {
    .robustBufferAccess = true,
    .fullDrawIndexUint32 = true,
    .imageCubeArray = true,
    .independentBlend = true,
    .multiDrawIndirect = true,
    .drawIndirectFirstInstance = true,
    .largePoints = true,
    .vertexPipelineStoresAndAtomics = true,
    .fragmentStoresAndAtomics = true,
    .shaderUniformBufferArrayDynamicIndexing = true,
    .shaderStorageBufferArrayDynamicIndexing = true,
};

const VkPhysicalDeviceProperties driver_properties = {
    .apiVersion = DRIVER_API_VERSION,
    .driverVersion =
        VK_MAKE_API_VERSION(0, TILEWAVE_VERSION_MAJOR, TILEWAVE_VERSION_MINOR, TILEWAVE_VERSION_PATCH),
    .deviceType = VK_PHYSICAL_DEVICE_TYPE_CPU,
    .deviceName = "Tilewave",
    .pipelineCacheUUID = "Tilewave cache",
    .limits =
        {
            .maxImageDimension1D = RASTER_MAX_IMAGE_SIZE,
            .maxImageDimension2D = RASTER_MAX_IMAGE_SIZE,
            .maxImageDimension3D = DRIVER_MAX_IMAGE_SIZE_3D,
            .maxImageDimensionCube = RASTER_MAX_IMAGE_SIZE,
            .maxImageArrayLayers = DRIVER_MAX_LAYERS,
            .maxUniformBufferRange = INT32_MAX,
            .maxStorageBufferRange = INT32_MAX,
            .maxPushConstantsSize = RASTER_MAX_PUSH_BYTES,
            .maxMemoryAllocationCount = UINT32_MAX,
            .maxSamplerAllocationCount = UINT32_MAX,
            .bufferImageGranularity = 1,

            .maxBoundDescriptorSets = DRIVER_MAX_SETS,
            .maxPerStageDescriptorSamplers = STAGE_SAMPLERS,
            .maxPerStageDescriptorUniformBuffers = STAGE_RESOURCES,
            .maxPerStageDescriptorStorageBuffers = STAGE_RESOURCES,
            .maxPerStageDescriptorSampledImages = STAGE_RESOURCES,
            .maxPerStageResources = STAGE_RESOURCES,
            .maxDescriptorSetSamplers = 2 * STAGE_SAMPLERS,
            .maxDescriptorSetUniformBuffers = 2 * STAGE_RESOURCES,
            .maxDescriptorSetUniformBuffersDynamic = 2 * STAGE_RESOURCES,
            .maxDescriptorSetStorageBuffers = 2 * STAGE_RESOURCES,
            .maxDescriptorSetStorageBuffersDynamic = 2 * STAGE_RESOURCES,
            .maxDescriptorSetSampledImages = 2 * STAGE_RESOURCES,

            .maxVertexInputAttributes = RASTER_MAX_ATTRIBUTES,
            .maxVertexInputBindings = RASTER_MAX_ATTRIBUTES,
            .maxVertexInputAttributeOffset = 2047,
            .maxVertexInputBindingStride = 2048,
            .maxVertexOutputComponents = 4 * RASTER_MAX_VARYINGS,
            .maxFragmentInputComponents = 4 * RASTER_MAX_VARYINGS,
            .maxFragmentOutputAttachments = RASTER_MAX_COLOR_TARGETS,
            .maxFragmentCombinedOutputResources = STAGE_RESOURCES,
            .maxComputeSharedMemorySize =
                IR_MAX_SHARED_SIZE / 4, /* a component may take twice its size, or more */
            .maxComputeWorkGroupCount = {INT32_MAX, UINT16_MAX, UINT16_MAX},
            .maxComputeWorkGroupInvocations = RASTER_MAX_INVOCATIONS,
            .maxComputeWorkGroupSize = {RASTER_MAX_INVOCATIONS, RASTER_MAX_INVOCATIONS,
                                        RASTER_MAX_INVOCATIONS},
            .maxDrawIndexedIndexValue = UINT32_MAX,
            .maxDrawIndirectCount = UINT32_MAX,

            .maxSamplerLodBias = RASTER_MAX_LEVELS,
            .maxSamplerAnisotropy = 1,
            .minTexelOffset = -8,
            .maxTexelOffset = 7,

            .maxViewports = 1,
            .maxViewportDimensions = {RASTER_MAX_IMAGE_SIZE, RASTER_MAX_IMAGE_SIZE},
            .viewportBoundsRange = {-2 * RASTER_MAX_IMAGE_SIZE, 2 * RASTER_MAX_IMAGE_SIZE - 1},
            .maxFramebufferWidth = RASTER_MAX_IMAGE_SIZE,
            .maxFramebufferHeight = RASTER_MAX_IMAGE_SIZE,
            .maxFramebufferLayers = DRIVER_MAX_LAYERS,
            .maxColorAttachments = RASTER_MAX_COLOR_TARGETS,
            .pointSizeRange = {1, RASTER_MAX_POINT_SIZE},
            .lineWidthRange = {1, 1},

            .framebufferColorSampleCounts = VK_SAMPLE_COUNT_1_BIT,
            .framebufferDepthSampleCounts = VK_SAMPLE_COUNT_1_BIT,
            .framebufferNoAttachmentsSampleCounts = VK_SAMPLE_COUNT_1_BIT,
            .sampledImageColorSampleCounts = VK_SAMPLE_COUNT_1_BIT,
            .sampledImageIntegerSampleCounts = VK_SAMPLE_COUNT_1_BIT,
            .sampledImageDepthSampleCounts = VK_SAMPLE_COUNT_1_BIT,
            .maxSampleMaskWords = 1,
            .standardSampleLocations = true,

            .discreteQueuePriorities = 2,
            .minMemoryMapAlignment = DRIVER_MEMORY_ALIGNMENT,
            .minTexelBufferOffsetAlignment = 16,
            .minUniformBufferOffsetAlignment = 16,
            .minStorageBufferOffsetAlignment = 16,
            .optimalBufferCopyOffsetAlignment = 1,
            .optimalBufferCopyRowPitchAlignment = 1,
            .nonCoherentAtomSize = 1,
        },
};

static const VkQueueFamilyProperties queue_family = {
    .queueFlags = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT,
    .queueCount = 1,
    .minImageTransferGranularity = {1, 1, 1},
};

/* A struct that a query's chain may hold, with its answer. `end` leaves out any padding after `last`. */
typedef struct chained {
    const void *answer;
    size_t end;
    const char *name;
} chained;

#define CHAINED(type, last, ...) \
    {&(const type){__VA_ARGS__}, offsetof(type, last) + sizeof((type *)0)->last, #type}

static const chained chained_features[] = {
    CHAINED(VkPhysicalDevice16BitStorageFeatures, storageInputOutput16,
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES),
    CHAINED(VkPhysicalDeviceMultiviewFeatures, multiviewTessellationShader,
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MULTIVIEW_FEATURES),
    CHAINED(VkPhysicalDeviceProtectedMemoryFeatures, protectedMemory,
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROTECTED_MEMORY_FEATURES),
    CHAINED(VkPhysicalDeviceSamplerYcbcrConversionFeatures, samplerYcbcrConversion,
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SAMPLER_YCBCR_CONVERSION_FEATURES),
    CHAINED(VkPhysicalDeviceShaderDrawParametersFeatures, shaderDrawParameters,
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_DRAW_PARAMETERS_FEATURES),
    CHAINED(VkPhysicalDeviceVariablePointersFeatures, variablePointers,
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VARIABLE_POINTERS_FEATURES),
    CHAINED(VkPhysicalDevice4444FormatsFeaturesEXT, formatA4B4G4R4,
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_4444_FORMATS_FEATURES_EXT, .formatA4R4G4B4 = true,
            .formatA4B4G4R4 = true),
};

/* Khronos has given Tilewave no vendor or driver ID and has not certified it, so those fields are zero. */
static const chained chained_properties[] = {
    CHAINED(VkPhysicalDeviceIDProperties, deviceLUIDValid,
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES, .deviceUUID = "Tilewave device",
            .driverUUID = "Tilewave driver"),
    CHAINED(VkPhysicalDeviceMaintenance3Properties, maxMemoryAllocationSize,
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES,
            .maxPerSetDescriptors = INT32_MAX, .maxMemoryAllocationSize = (VkDeviceSize)1 << 31),
    CHAINED(VkPhysicalDeviceMultiviewProperties, maxMultiviewInstanceIndex,
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MULTIVIEW_PROPERTIES),
    CHAINED(VkPhysicalDevicePointClippingProperties, pointClippingBehavior,
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_POINT_CLIPPING_PROPERTIES,
            .pointClippingBehavior = VK_POINT_CLIPPING_BEHAVIOR_USER_CLIP_PLANES_ONLY),
    CHAINED(VkPhysicalDeviceProtectedMemoryProperties, protectedNoFault,
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROTECTED_MEMORY_PROPERTIES),
    CHAINED(VkPhysicalDeviceDriverProperties, conformanceVersion,
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES, .driverName = "Tilewave",
            .driverInfo = TILEWAVE_VERSION),
};

static void *find_chained(const void *chain, const chained *row)
{
    return (void *)driver_find_in_chain(chain, ((const VkBaseInStructure *)row->answer)->sType);
}

/* What follows sType and pNext. */
static void *body_of(const void *link)
{
    return (VkBaseOutStructure *)link + 1;
}

static size_t body_size(const chained *row)
{
    return row->end - sizeof(VkBaseOutStructure);
}

static void answer_chain(void *chain, const chained *rows, size_t count)
{
    for (const chained *row = rows; row < rows + count; row++) {
        void *link = find_chained(chain, row);
        if (link)
            memcpy(body_of(link), body_of(row->answer), body_size(row));
    }
}

static bool check_flags(const void *wanted, const void *supported, size_t size, const char *name,
                        tw_error *error)
{
    for (size_t i = 0; i < size / sizeof(VkBool32); i++) {
        if (((const VkBool32 *)wanted)[i] && !((const VkBool32 *)supported)[i])
            return error_set(error, "feature number %zu of %s is not supported", i + 1, name);
    }
    return true;
}

bool driver_check_features(const VkDeviceCreateInfo *info, tw_error *error)
{
    for (size_t i = 0; i < COUNT_OF(chained_features); i++) {
        const chained *row = &chained_features[i];
        const void *link = find_chained(info->pNext, row);
        if (link && !check_flags(body_of(link), body_of(row->answer), body_size(row), row->name, error))
            return false;
    }
    const VkPhysicalDeviceFeatures2 *link =
        driver_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
    const VkPhysicalDeviceFeatures *wanted = link ? &link->features : info->pEnabledFeatures;
    return !wanted || check_flags(wanted, &core_features, sizeof *wanted, "VkPhysicalDeviceFeatures", error);
}

VkDeviceSize driver_heap_size(void)
{
    return (VkDeviceSize)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
}

void driver_GetPhysicalDeviceFeatures(VkPhysicalDevice physical, VkPhysicalDeviceFeatures *out)
{
    *out = core_features;
}

void driver_GetPhysicalDeviceFeatures2(VkPhysicalDevice physical, VkPhysicalDeviceFeatures2 *out)
{
    out->features = core_features;
    answer_chain(out->pNext, chained_features, COUNT_OF(chained_features));
}

void driver_GetPhysicalDeviceProperties(VkPhysicalDevice physical, VkPhysicalDeviceProperties *out)
{
    const ir_profile *profile = &physical->profile;
    *out = driver_properties;
    out->limits.subPixelPrecisionBits = profile->subpixel_bits;
    out->limits.pointSizeGranularity = 2.0f / (float)(1 << profile->subpixel_bits);
    out->limits.subTexelPrecisionBits = profile->subtexel_bits;
    out->limits.mipmapPrecisionBits = MIN(profile->mipmap_bits, DETAIL_BITS);
    if (memcmp(profile->values, ir_portable_profile.values, sizeof profile->values) != 0)
        snprintf(out->deviceName, sizeof out->deviceName, "Tilewave (%.240s)",
                 ir_profile_spell(profile).text);
}

void driver_GetPhysicalDeviceProperties2(VkPhysicalDevice physical, VkPhysicalDeviceProperties2 *out)
{
    driver_GetPhysicalDeviceProperties(physical, &out->properties);
    answer_chain(out->pNext, chained_properties, COUNT_OF(chained_properties));
    const chained subgroups = CHAINED(
        VkPhysicalDeviceSubgroupProperties, quadOperationsInAllStages,
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES,
        .subgroupSize = physical->profile.subgroup_size,
        .supportedStages =
            VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT,
        .supportedOperations = VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_VOTE_BIT |
                               VK_SUBGROUP_FEATURE_ARITHMETIC_BIT | VK_SUBGROUP_FEATURE_BALLOT_BIT |
                               VK_SUBGROUP_FEATURE_SHUFFLE_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT |
                               VK_SUBGROUP_FEATURE_CLUSTERED_BIT | VK_SUBGROUP_FEATURE_QUAD_BIT,
        .quadOperationsInAllStages = true);
    answer_chain(out->pNext, &subgroups, 1);
}

void driver_GetPhysicalDeviceMemoryProperties(VkPhysicalDevice physical,
                                              VkPhysicalDeviceMemoryProperties *out)
{
    *out = (VkPhysicalDeviceMemoryProperties){
        .memoryTypeCount = 1,
        .memoryTypes = {{.propertyFlags =
                             VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                             VK_MEMORY_PROPERTY_HOST_COHERENT_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT}},
        .memoryHeapCount = 1,
        .memoryHeaps = {{driver_heap_size(), VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}},
    };
}

void driver_GetPhysicalDeviceMemoryProperties2(VkPhysicalDevice physical,
                                               VkPhysicalDeviceMemoryProperties2 *out)
{
    driver_GetPhysicalDeviceMemoryProperties(physical, &out->memoryProperties);
}

void driver_GetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice physical, uint32_t *count,
                                                   VkQueueFamilyProperties *out)
{
    driver_enumerate(count, out, &queue_family, 1, sizeof queue_family);
}

void driver_GetPhysicalDeviceQueueFamilyProperties2(VkPhysicalDevice physical, uint32_t *count,
                                                    VkQueueFamilyProperties2 *out)
{
    driver_GetPhysicalDeviceQueueFamilyProperties(physical, count, out ? &out->queueFamilyProperties : NULL);
}
