/* The device's properties and limits. A property that is not listed here is zero, unless
 * driver_properties_under takes it from the GPU profile. Queries reach the record through the generated map
 * of api/tables.h. */
#include "driver/api/tables.h"
#include "driver/caps/caps.h"
#include "driver/core/instance.h"
#include "raster/raster.h"

enum {
    LOD_BITS = 8, /* the fractional bits to which an LOD from derivatives is accurate */
};

#define MAX_BUFFER_SIZE ((VkDeviceSize)1 << 31)
#define MAX_ALLOCATION_SIZE \
    ((VkDeviceSize)1 << 32) /* the largest image needs a little more than its texels */

/* Khronos has given Tilewave no vendor or driver ID and has not certified it, so those fields and
 * conformanceVersion are zero. */
static const driver_properties fixed_properties = {
    /* Vulkan 1.0. */
    .apiVersion = DRIVER_API_VERSION,
    .driverVersion =
        VK_MAKE_API_VERSION(0, TILEWAVE_VERSION_MAJOR, TILEWAVE_VERSION_MINOR, TILEWAVE_VERSION_PATCH),
    .deviceType = VK_PHYSICAL_DEVICE_TYPE_CPU,
    .deviceName = "Tilewave",
    .pipelineCacheUUID = "Tilewave cache",

    .limits.maxImageDimension1D = RASTER_MAX_IMAGE_SIZE,
    .limits.maxImageDimension2D = RASTER_MAX_IMAGE_SIZE,
    .limits.maxImageDimension3D = DRIVER_MAX_IMAGE_SIZE_3D,
    .limits.maxImageDimensionCube = RASTER_MAX_IMAGE_SIZE,
    .limits.maxImageArrayLayers = DRIVER_MAX_LAYERS,
    .limits.maxTexelBufferElements = 1 << 27,
    .limits.maxUniformBufferRange = INT32_MAX,
    .limits.maxStorageBufferRange = INT32_MAX,
    .limits.maxPushConstantsSize = RASTER_MAX_PUSH_BYTES,
    .limits.maxMemoryAllocationCount = UINT32_MAX,
    .limits.maxSamplerAllocationCount = UINT32_MAX,
    .limits.bufferImageGranularity = 1,

    .limits.maxBoundDescriptorSets = DRIVER_MAX_SETS,
    .limits.maxPerStageDescriptorSamplers = DRIVER_MAX_DESCRIPTORS,
    .limits.maxPerStageDescriptorUniformBuffers = DRIVER_MAX_DESCRIPTORS,
    .limits.maxPerStageDescriptorStorageBuffers = DRIVER_MAX_DESCRIPTORS,
    .limits.maxPerStageDescriptorSampledImages = DRIVER_MAX_DESCRIPTORS,
    .limits.maxPerStageDescriptorStorageImages = DRIVER_MAX_DESCRIPTORS,
    .limits.maxPerStageDescriptorInputAttachments = DRIVER_MAX_DESCRIPTORS,
    .limits.maxPerStageResources = DRIVER_MAX_DESCRIPTORS,
    .limits.maxDescriptorSetSamplers = DRIVER_MAX_DESCRIPTORS,
    .limits.maxDescriptorSetUniformBuffers = DRIVER_MAX_DESCRIPTORS,
    .limits.maxDescriptorSetUniformBuffersDynamic = DRIVER_MAX_DYNAMIC_BUFFERS,
    .limits.maxDescriptorSetStorageBuffers = DRIVER_MAX_DESCRIPTORS,
    .limits.maxDescriptorSetStorageBuffersDynamic = DRIVER_MAX_DYNAMIC_BUFFERS,
    .limits.maxDescriptorSetSampledImages = DRIVER_MAX_DESCRIPTORS,
    .limits.maxDescriptorSetStorageImages = DRIVER_MAX_DESCRIPTORS,
    .limits.maxDescriptorSetInputAttachments = DRIVER_MAX_DESCRIPTORS,

    .limits.maxVertexInputAttributes = RASTER_MAX_ATTRIBUTES,
    .limits.maxVertexInputBindings = RASTER_MAX_ATTRIBUTES,
    .limits.maxVertexInputAttributeOffset = 2047,
    .limits.maxVertexInputBindingStride = 2048,
    .limits.maxVertexOutputComponents = 4 * RASTER_MAX_VARYINGS,
    .limits.maxFragmentInputComponents = 4 * RASTER_MAX_VARYINGS,
    .limits.maxFragmentOutputAttachments = RASTER_MAX_COLOR_TARGETS,
    .limits.maxFragmentDualSrcAttachments = 1,
    .limits.maxFragmentCombinedOutputResources = DRIVER_MAX_DESCRIPTORS,
    .limits.maxComputeSharedMemorySize =
        IR_MAX_SHARED_SIZE / 4, /* a component may take twice its size, or more */
    .limits.maxComputeWorkGroupCount = {INT32_MAX, UINT16_MAX, UINT16_MAX},
    .limits.maxComputeWorkGroupInvocations = RASTER_MAX_INVOCATIONS,
    .limits.maxComputeWorkGroupSize = {RASTER_MAX_INVOCATIONS, RASTER_MAX_INVOCATIONS,
                                       RASTER_MAX_INVOCATIONS},
    .limits.maxDrawIndexedIndexValue = UINT32_MAX,
    .limits.maxDrawIndirectCount = UINT32_MAX,

    .limits.maxSamplerLodBias = RASTER_MAX_LOD_BIAS,
    .limits.maxSamplerAnisotropy = RASTER_MAX_ANISOTROPY,
    .limits.minTexelOffset = -8,
    .limits.maxTexelOffset = 7,
    .limits.minTexelGatherOffset = -32,
    .limits.maxTexelGatherOffset = 31,
    .limits.minInterpolationOffset = -0.5f,
    .limits.maxInterpolationOffset = 0.4375f,
    .limits.subPixelInterpolationOffsetBits = 4,

    .limits.maxViewports = 1,
    .limits.maxViewportDimensions = {RASTER_MAX_IMAGE_SIZE, RASTER_MAX_IMAGE_SIZE},
    .limits.viewportBoundsRange = {-2 * RASTER_MAX_IMAGE_SIZE, 2 * RASTER_MAX_IMAGE_SIZE - 1},
    .limits.maxFramebufferWidth = RASTER_MAX_IMAGE_SIZE,
    .limits.maxFramebufferHeight = RASTER_MAX_IMAGE_SIZE,
    .limits.maxFramebufferLayers = DRIVER_MAX_LAYERS,
    .limits.maxColorAttachments = RASTER_MAX_COLOR_TARGETS,
    .limits.pointSizeRange = {1, RASTER_MAX_POINT_SIZE},
    .limits.lineWidthRange = {1, RASTER_MAX_LINE_WIDTH},
    .limits.maxClipDistances = 8,
    .limits.maxCullDistances = 8,
    .limits.maxCombinedClipAndCullDistances = 16,

    .limits.framebufferColorSampleCounts = DRIVER_SAMPLE_COUNTS,
    .limits.framebufferDepthSampleCounts = DRIVER_SAMPLE_COUNTS,
    .limits.framebufferStencilSampleCounts = DRIVER_SAMPLE_COUNTS,
    .limits.framebufferNoAttachmentsSampleCounts = DRIVER_SAMPLE_COUNTS,
    .limits.sampledImageColorSampleCounts = DRIVER_SAMPLE_COUNTS,
    .limits.sampledImageIntegerSampleCounts = DRIVER_SAMPLE_COUNTS,
    .limits.sampledImageDepthSampleCounts = DRIVER_SAMPLE_COUNTS,
    .limits.sampledImageStencilSampleCounts = DRIVER_SAMPLE_COUNTS,
    .limits.storageImageSampleCounts = DRIVER_SAMPLE_COUNTS,
    .limits.maxSampleMaskWords = 1,
    .limits.standardSampleLocations = true,

    .limits.timestampComputeAndGraphics = true,
    .limits.timestampPeriod = 1,
    .limits.discreteQueuePriorities = 2,
    .limits.minMemoryMapAlignment = DRIVER_MEMORY_ALIGNMENT,
    .limits.minTexelBufferOffsetAlignment = 16,
    .limits.minUniformBufferOffsetAlignment = 16,
    .limits.minStorageBufferOffsetAlignment = 16,
    .limits.optimalBufferCopyOffsetAlignment = 1,
    .limits.optimalBufferCopyRowPitchAlignment = 1,
    .limits.nonCoherentAtomSize = 1,

    /* Vulkan 1.1. */
    .deviceUUID = "Tilewave device",
    .driverUUID = "Tilewave driver",
    .subgroupSupportedStages =
        VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT,
    .subgroupSupportedOperations = VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_VOTE_BIT |
                                   VK_SUBGROUP_FEATURE_ARITHMETIC_BIT | VK_SUBGROUP_FEATURE_BALLOT_BIT |
                                   VK_SUBGROUP_FEATURE_SHUFFLE_BIT |
                                   VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT |
                                   VK_SUBGROUP_FEATURE_CLUSTERED_BIT | VK_SUBGROUP_FEATURE_QUAD_BIT,
    .subgroupQuadOperationsInAllStages = true,
    .pointClippingBehavior = VK_POINT_CLIPPING_BEHAVIOR_USER_CLIP_PLANES_ONLY,
    .maxMultiviewViewCount = RASTER_MAX_VIEWS,
    .maxMultiviewInstanceIndex = INT32_MAX,
    .maxPerSetDescriptors = DRIVER_MAX_DESCRIPTORS,
    .maxMemoryAllocationSize = MAX_ALLOCATION_SIZE,

    /* Vulkan 1.2. */
    .driverName = "Tilewave",
    .driverInfo = TILEWAVE_VERSION,
    .denormBehaviorIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL,
    .roundingModeIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL,
    .shaderSignedZeroInfNanPreserveFloat16 = true,
    .shaderSignedZeroInfNanPreserveFloat32 = true,
    .shaderSignedZeroInfNanPreserveFloat64 = true,
    .shaderDenormPreserveFloat16 = true,
    .shaderDenormPreserveFloat64 = true,
    .shaderRoundingModeRTEFloat16 = true,
    .shaderRoundingModeRTEFloat32 = true,
    .shaderRoundingModeRTEFloat64 = true,
    .maxUpdateAfterBindDescriptorsInAllPools = UINT32_MAX,
    .robustBufferAccessUpdateAfterBind = true,
    .maxPerStageDescriptorUpdateAfterBindSamplers = DRIVER_MAX_DESCRIPTORS,
    .maxPerStageDescriptorUpdateAfterBindUniformBuffers = DRIVER_MAX_DESCRIPTORS,
    .maxPerStageDescriptorUpdateAfterBindStorageBuffers = DRIVER_MAX_DESCRIPTORS,
    .maxPerStageDescriptorUpdateAfterBindSampledImages = DRIVER_MAX_DESCRIPTORS,
    .maxPerStageDescriptorUpdateAfterBindStorageImages = DRIVER_MAX_DESCRIPTORS,
    .maxPerStageDescriptorUpdateAfterBindInputAttachments = DRIVER_MAX_DESCRIPTORS,
    .maxPerStageUpdateAfterBindResources = DRIVER_MAX_DESCRIPTORS,
    .maxDescriptorSetUpdateAfterBindSamplers = DRIVER_MAX_DESCRIPTORS,
    .maxDescriptorSetUpdateAfterBindUniformBuffers = DRIVER_MAX_DESCRIPTORS,
    .maxDescriptorSetUpdateAfterBindUniformBuffersDynamic = DRIVER_MAX_DYNAMIC_BUFFERS,
    .maxDescriptorSetUpdateAfterBindStorageBuffers = DRIVER_MAX_DESCRIPTORS,
    .maxDescriptorSetUpdateAfterBindStorageBuffersDynamic = DRIVER_MAX_DYNAMIC_BUFFERS,
    .maxDescriptorSetUpdateAfterBindSampledImages = DRIVER_MAX_DESCRIPTORS,
    .maxDescriptorSetUpdateAfterBindStorageImages = DRIVER_MAX_DESCRIPTORS,
    .maxDescriptorSetUpdateAfterBindInputAttachments = DRIVER_MAX_DESCRIPTORS,
    .supportedDepthResolveModes = VK_RESOLVE_MODE_SAMPLE_ZERO_BIT | VK_RESOLVE_MODE_MIN_BIT |
                                  VK_RESOLVE_MODE_MAX_BIT | VK_RESOLVE_MODE_AVERAGE_BIT,
    .supportedStencilResolveModes =
        VK_RESOLVE_MODE_SAMPLE_ZERO_BIT | VK_RESOLVE_MODE_MIN_BIT | VK_RESOLVE_MODE_MAX_BIT,
    .independentResolveNone = true,
    .independentResolve = true,
    .filterMinmaxSingleComponentFormats = true,
    .filterMinmaxImageComponentMapping = true,
    .maxTimelineSemaphoreValueDifference = UINT64_MAX,
    .framebufferIntegerColorSampleCounts = DRIVER_SAMPLE_COUNTS,

    /* Vulkan 1.3. */
    .requiredSubgroupSizeStages =
        VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT,
    .maxInlineUniformBlockSize = DRIVER_MAX_INLINE_BYTES,
    .maxPerStageDescriptorInlineUniformBlocks = 8,
    .maxPerStageDescriptorUpdateAfterBindInlineUniformBlocks = 8,
    .maxDescriptorSetInlineUniformBlocks = 8,
    .maxDescriptorSetUpdateAfterBindInlineUniformBlocks = 8,
    .maxInlineUniformTotalSize = 8 * DRIVER_MAX_INLINE_BYTES,
    .storageTexelBufferOffsetAlignmentBytes = 16,
    .storageTexelBufferOffsetSingleTexelAlignment = true,
    .uniformTexelBufferOffsetAlignmentBytes = 16,
    .uniformTexelBufferOffsetSingleTexelAlignment = true,
    .maxBufferSize = MAX_BUFFER_SIZE,

    /* Extensions. */
    .maxPushDescriptors = DRIVER_MAX_PUSH_DESCRIPTORS,
    .maxMultiDrawCount = UINT32_MAX,
    .provokingVertexModePerPipeline = true,
    .maxVertexAttribDivisor = UINT32_MAX,
    .maxCustomBorderColorSamplers = UINT32_MAX,
    .robustStorageBufferAccessSizeAlignment = 4,
    .robustUniformBufferAccessSizeAlignment = 4,
};

driver_properties driver_properties_under(const ir_profile *profile)
{
    driver_properties all = fixed_properties;
    all.limits.subPixelPrecisionBits = profile->subpixel_bits;
    all.lineSubPixelPrecisionBits = profile->subpixel_bits;
    all.limits.pointSizeGranularity = all.limits.lineWidthGranularity =
        2.0f / (float)(1 << profile->subpixel_bits);
    all.limits.subTexelPrecisionBits = profile->subtexel_bits;
    all.limits.mipmapPrecisionBits = MIN(profile->mipmap_bits, LOD_BITS);
    all.limits.strictLines = profile->lines == IR_LINES_STRICT;
    all.subgroupSize = profile->subgroup_size;
    all.shaderDenormPreserveFloat32 = profile->denormals == IR_DENORMALS_KEPT;
    all.minSubgroupSize = profile->subgroup_size;
    all.maxSubgroupSize = profile->subgroup_size;
    all.maxComputeWorkgroupSubgroups = RASTER_MAX_INVOCATIONS / profile->subgroup_size;
    if (memcmp(profile->values, ir_portable_profile.values, sizeof profile->values) != 0)
        snprintf(all.deviceName, sizeof all.deviceName, "Tilewave (%.240s)", ir_profile_spell(profile).text);
    return all;
}

void driver_GetPhysicalDeviceProperties(VkPhysicalDevice physical, VkPhysicalDeviceProperties *out)
{
    driver_answer_query(&driver_properties_map, &physical->offer.properties, out, NULL);
}

void driver_GetPhysicalDeviceProperties2(VkPhysicalDevice physical, VkPhysicalDeviceProperties2 *out)
{
    driver_answer_query(&driver_properties_map, &physical->offer.properties, &out->properties, out->pNext);
}
