/* The device's properties and limits. One that is not listed is zero, or comes from the profile. */
#include "driver/api/chain.h"
#include "driver/caps/physical_device.h"
#include "driver/descriptor/descriptor.h"
#include "driver/instance.h"
#include "raster/raster.h"

enum {
    DETAIL_BITS = 8, /* a level of detail from derivatives is right to that many */
};

#define MAX_BUFFER_SIZE ((VkDeviceSize)1 << 31)
#define MAX_ALLOCATION_SIZE \
    ((VkDeviceSize)1 << 32) /* the largest image needs a little more than its texels */

/* Khronos has given Tilewave no vendor or driver ID and has not certified it, so those fields and
 * conformanceVersion are zero. */
const driver_property_record driver_properties = {
    .core.apiVersion = DRIVER_API_VERSION,
    .core.driverVersion =
        VK_MAKE_API_VERSION(0, TILEWAVE_VERSION_MAJOR, TILEWAVE_VERSION_MINOR, TILEWAVE_VERSION_PATCH),
    .core.deviceType = VK_PHYSICAL_DEVICE_TYPE_CPU,
    .core.deviceName = "Tilewave",
    .core.pipelineCacheUUID = "Tilewave cache",

    .core.limits.maxImageDimension1D = RASTER_MAX_IMAGE_SIZE,
    .core.limits.maxImageDimension2D = RASTER_MAX_IMAGE_SIZE,
    .core.limits.maxImageDimension3D = DRIVER_MAX_IMAGE_SIZE_3D,
    .core.limits.maxImageDimensionCube = RASTER_MAX_IMAGE_SIZE,
    .core.limits.maxImageArrayLayers = DRIVER_MAX_LAYERS,
    .core.limits.maxTexelBufferElements = 1 << 27,
    .core.limits.maxUniformBufferRange = INT32_MAX,
    .core.limits.maxStorageBufferRange = INT32_MAX,
    .core.limits.maxPushConstantsSize = RASTER_MAX_PUSH_BYTES,
    .core.limits.maxMemoryAllocationCount = UINT32_MAX,
    .core.limits.maxSamplerAllocationCount = UINT32_MAX,
    .core.limits.bufferImageGranularity = 1,

    .core.limits.maxBoundDescriptorSets = DRIVER_MAX_SETS,
    .core.limits.maxPerStageDescriptorSamplers = DRIVER_MAX_DESCRIPTORS,
    .core.limits.maxPerStageDescriptorUniformBuffers = DRIVER_MAX_DESCRIPTORS,
    .core.limits.maxPerStageDescriptorStorageBuffers = DRIVER_MAX_DESCRIPTORS,
    .core.limits.maxPerStageDescriptorSampledImages = DRIVER_MAX_DESCRIPTORS,
    .core.limits.maxPerStageDescriptorStorageImages = DRIVER_MAX_DESCRIPTORS,
    .core.limits.maxPerStageDescriptorInputAttachments = DRIVER_MAX_DESCRIPTORS,
    .core.limits.maxPerStageResources = DRIVER_MAX_DESCRIPTORS,
    .core.limits.maxDescriptorSetSamplers = DRIVER_MAX_DESCRIPTORS,
    .core.limits.maxDescriptorSetUniformBuffers = DRIVER_MAX_DESCRIPTORS,
    .core.limits.maxDescriptorSetUniformBuffersDynamic = DRIVER_MAX_DYNAMIC_BUFFERS,
    .core.limits.maxDescriptorSetStorageBuffers = DRIVER_MAX_DESCRIPTORS,
    .core.limits.maxDescriptorSetStorageBuffersDynamic = DRIVER_MAX_DYNAMIC_BUFFERS,
    .core.limits.maxDescriptorSetSampledImages = DRIVER_MAX_DESCRIPTORS,
    .core.limits.maxDescriptorSetStorageImages = DRIVER_MAX_DESCRIPTORS,
    .core.limits.maxDescriptorSetInputAttachments = DRIVER_MAX_DESCRIPTORS,

    .core.limits.maxVertexInputAttributes = RASTER_MAX_ATTRIBUTES,
    .core.limits.maxVertexInputBindings = RASTER_MAX_ATTRIBUTES,
    .core.limits.maxVertexInputAttributeOffset = 2047,
    .core.limits.maxVertexInputBindingStride = 2048,
    .core.limits.maxVertexOutputComponents = 4 * RASTER_MAX_VARYINGS,
    .core.limits.maxFragmentInputComponents = 4 * RASTER_MAX_VARYINGS,
    .core.limits.maxFragmentOutputAttachments = RASTER_MAX_COLOR_TARGETS,
    .core.limits.maxFragmentDualSrcAttachments = 1,
    .core.limits.maxFragmentCombinedOutputResources = DRIVER_MAX_DESCRIPTORS,
    .core.limits.maxComputeSharedMemorySize =
        IR_MAX_SHARED_SIZE / 4, /* a component may take twice its size, or more */
    .core.limits.maxComputeWorkGroupCount = {INT32_MAX, UINT16_MAX, UINT16_MAX},
    .core.limits.maxComputeWorkGroupInvocations = RASTER_MAX_INVOCATIONS,
    .core.limits.maxComputeWorkGroupSize = {RASTER_MAX_INVOCATIONS, RASTER_MAX_INVOCATIONS,
                                            RASTER_MAX_INVOCATIONS},
    .core.limits.maxDrawIndexedIndexValue = UINT32_MAX,
    .core.limits.maxDrawIndirectCount = UINT32_MAX,

    .core.limits.maxSamplerLodBias = RASTER_MAX_LOD_BIAS,
    .core.limits.maxSamplerAnisotropy = RASTER_MAX_ANISOTROPY,
    .core.limits.minTexelOffset = -8,
    .core.limits.maxTexelOffset = 7,
    .core.limits.minTexelGatherOffset = -32,
    .core.limits.maxTexelGatherOffset = 31,
    .core.limits.minInterpolationOffset = -0.5f,
    .core.limits.maxInterpolationOffset = 0.4375f,
    .core.limits.subPixelInterpolationOffsetBits = 4,

    .core.limits.maxViewports = 1,
    .core.limits.maxViewportDimensions = {RASTER_MAX_IMAGE_SIZE, RASTER_MAX_IMAGE_SIZE},
    .core.limits.viewportBoundsRange = {-2 * RASTER_MAX_IMAGE_SIZE, 2 * RASTER_MAX_IMAGE_SIZE - 1},
    .core.limits.maxFramebufferWidth = RASTER_MAX_IMAGE_SIZE,
    .core.limits.maxFramebufferHeight = RASTER_MAX_IMAGE_SIZE,
    .core.limits.maxFramebufferLayers = DRIVER_MAX_LAYERS,
    .core.limits.maxColorAttachments = RASTER_MAX_COLOR_TARGETS,
    .core.limits.pointSizeRange = {1, RASTER_MAX_POINT_SIZE},
    .core.limits.lineWidthRange = {1, RASTER_MAX_LINE_WIDTH},
    .core.limits.maxClipDistances = 8,
    .core.limits.maxCullDistances = 8,
    .core.limits.maxCombinedClipAndCullDistances = 16,

    .core.limits.framebufferColorSampleCounts = DRIVER_SAMPLE_COUNTS,
    .core.limits.framebufferDepthSampleCounts = DRIVER_SAMPLE_COUNTS,
    .core.limits.framebufferStencilSampleCounts = DRIVER_SAMPLE_COUNTS,
    .core.limits.framebufferNoAttachmentsSampleCounts = DRIVER_SAMPLE_COUNTS,
    .core.limits.sampledImageColorSampleCounts = DRIVER_SAMPLE_COUNTS,
    .core.limits.sampledImageIntegerSampleCounts = DRIVER_SAMPLE_COUNTS,
    .core.limits.sampledImageDepthSampleCounts = DRIVER_SAMPLE_COUNTS,
    .core.limits.sampledImageStencilSampleCounts = DRIVER_SAMPLE_COUNTS,
    .core.limits.storageImageSampleCounts = DRIVER_SAMPLE_COUNTS,
    .core.limits.maxSampleMaskWords = 1,
    .core.limits.standardSampleLocations = true,

    .core.limits.timestampComputeAndGraphics = true,
    .core.limits.timestampPeriod = 1,
    .core.limits.discreteQueuePriorities = 2,
    .core.limits.minMemoryMapAlignment = DRIVER_MEMORY_ALIGNMENT,
    .core.limits.minTexelBufferOffsetAlignment = 16,
    .core.limits.minUniformBufferOffsetAlignment = 16,
    .core.limits.minStorageBufferOffsetAlignment = 16,
    .core.limits.optimalBufferCopyOffsetAlignment = 1,
    .core.limits.optimalBufferCopyRowPitchAlignment = 1,
    .core.limits.nonCoherentAtomSize = 1,

    .core_1_1.deviceUUID = "Tilewave device",
    .core_1_1.driverUUID = "Tilewave driver",
    .core_1_1.subgroupSupportedStages =
        VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT,
    .core_1_1.subgroupSupportedOperations = VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_VOTE_BIT |
                                            VK_SUBGROUP_FEATURE_ARITHMETIC_BIT |
                                            VK_SUBGROUP_FEATURE_BALLOT_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_BIT |
                                            VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT |
                                            VK_SUBGROUP_FEATURE_CLUSTERED_BIT | VK_SUBGROUP_FEATURE_QUAD_BIT,
    .core_1_1.subgroupQuadOperationsInAllStages = true,
    .core_1_1.pointClippingBehavior = VK_POINT_CLIPPING_BEHAVIOR_USER_CLIP_PLANES_ONLY,
    .core_1_1.maxMultiviewViewCount = RASTER_MAX_VIEWS,
    .core_1_1.maxMultiviewInstanceIndex = INT32_MAX,
    .core_1_1.maxPerSetDescriptors = DRIVER_MAX_DESCRIPTORS,
    .core_1_1.maxMemoryAllocationSize = MAX_ALLOCATION_SIZE,

    .core_1_2.driverName = "Tilewave",
    .core_1_2.driverInfo = TILEWAVE_VERSION,
    .core_1_2.denormBehaviorIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL,
    .core_1_2.roundingModeIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL,
    .core_1_2.shaderSignedZeroInfNanPreserveFloat16 = true,
    .core_1_2.shaderSignedZeroInfNanPreserveFloat32 = true,
    .core_1_2.shaderSignedZeroInfNanPreserveFloat64 = true,
    .core_1_2.shaderDenormPreserveFloat16 = true,
    .core_1_2.shaderDenormPreserveFloat64 = true,
    .core_1_2.shaderRoundingModeRTEFloat16 = true,
    .core_1_2.shaderRoundingModeRTEFloat32 = true,
    .core_1_2.shaderRoundingModeRTEFloat64 = true,
    .core_1_2.maxUpdateAfterBindDescriptorsInAllPools = UINT32_MAX,
    .core_1_2.robustBufferAccessUpdateAfterBind = true,
    .core_1_2.maxPerStageDescriptorUpdateAfterBindSamplers = DRIVER_MAX_DESCRIPTORS,
    .core_1_2.maxPerStageDescriptorUpdateAfterBindUniformBuffers = DRIVER_MAX_DESCRIPTORS,
    .core_1_2.maxPerStageDescriptorUpdateAfterBindStorageBuffers = DRIVER_MAX_DESCRIPTORS,
    .core_1_2.maxPerStageDescriptorUpdateAfterBindSampledImages = DRIVER_MAX_DESCRIPTORS,
    .core_1_2.maxPerStageDescriptorUpdateAfterBindStorageImages = DRIVER_MAX_DESCRIPTORS,
    .core_1_2.maxPerStageDescriptorUpdateAfterBindInputAttachments = DRIVER_MAX_DESCRIPTORS,
    .core_1_2.maxPerStageUpdateAfterBindResources = DRIVER_MAX_DESCRIPTORS,
    .core_1_2.maxDescriptorSetUpdateAfterBindSamplers = DRIVER_MAX_DESCRIPTORS,
    .core_1_2.maxDescriptorSetUpdateAfterBindUniformBuffers = DRIVER_MAX_DESCRIPTORS,
    .core_1_2.maxDescriptorSetUpdateAfterBindUniformBuffersDynamic = DRIVER_MAX_DYNAMIC_BUFFERS,
    .core_1_2.maxDescriptorSetUpdateAfterBindStorageBuffers = DRIVER_MAX_DESCRIPTORS,
    .core_1_2.maxDescriptorSetUpdateAfterBindStorageBuffersDynamic = DRIVER_MAX_DYNAMIC_BUFFERS,
    .core_1_2.maxDescriptorSetUpdateAfterBindSampledImages = DRIVER_MAX_DESCRIPTORS,
    .core_1_2.maxDescriptorSetUpdateAfterBindStorageImages = DRIVER_MAX_DESCRIPTORS,
    .core_1_2.maxDescriptorSetUpdateAfterBindInputAttachments = DRIVER_MAX_DESCRIPTORS,
    .core_1_2.supportedDepthResolveModes = VK_RESOLVE_MODE_SAMPLE_ZERO_BIT | VK_RESOLVE_MODE_MIN_BIT |
                                           VK_RESOLVE_MODE_MAX_BIT | VK_RESOLVE_MODE_AVERAGE_BIT,
    .core_1_2.supportedStencilResolveModes =
        VK_RESOLVE_MODE_SAMPLE_ZERO_BIT | VK_RESOLVE_MODE_MIN_BIT | VK_RESOLVE_MODE_MAX_BIT,
    .core_1_2.independentResolveNone = true,
    .core_1_2.independentResolve = true,
    .core_1_2.filterMinmaxSingleComponentFormats = true,
    .core_1_2.filterMinmaxImageComponentMapping = true,
    .core_1_2.maxTimelineSemaphoreValueDifference = UINT64_MAX,
    .core_1_2.framebufferIntegerColorSampleCounts = DRIVER_SAMPLE_COUNTS,

    .core_1_3.requiredSubgroupSizeStages =
        VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT,
    .core_1_3.maxInlineUniformBlockSize = DRIVER_MAX_INLINE_BYTES,
    .core_1_3.maxPerStageDescriptorInlineUniformBlocks = 8,
    .core_1_3.maxPerStageDescriptorUpdateAfterBindInlineUniformBlocks = 8,
    .core_1_3.maxDescriptorSetInlineUniformBlocks = 8,
    .core_1_3.maxDescriptorSetUpdateAfterBindInlineUniformBlocks = 8,
    .core_1_3.maxInlineUniformTotalSize = 8 * DRIVER_MAX_INLINE_BYTES,
    .core_1_3.storageTexelBufferOffsetAlignmentBytes = 16,
    .core_1_3.storageTexelBufferOffsetSingleTexelAlignment = true,
    .core_1_3.uniformTexelBufferOffsetAlignmentBytes = 16,
    .core_1_3.uniformTexelBufferOffsetSingleTexelAlignment = true,
    .core_1_3.maxBufferSize = MAX_BUFFER_SIZE,

    .push_descriptor.maxPushDescriptors = DRIVER_MAX_PUSH_DESCRIPTORS,
    .multi_draw.maxMultiDrawCount = UINT32_MAX,
    .provoking_vertex.provokingVertexModePerPipeline = true,
    .divisor.maxVertexAttribDivisor = UINT32_MAX,
    .custom_border_color.maxCustomBorderColorSamplers = UINT32_MAX,
    .robustness2.robustStorageBufferAccessSizeAlignment = 4,
    .robustness2.robustUniformBufferAccessSizeAlignment = 4,
};

#define SLICE(...) DRIVER_SLICE(driver_property_record, __VA_ARGS__)

static const driver_slice slices[] = {
    SLICE(Vulkan11Properties, VULKAN_1_1_PROPERTIES, core_1_1.deviceUUID, maxMemoryAllocationSize),
    SLICE(IDProperties, ID_PROPERTIES, core_1_1.deviceUUID, deviceLUIDValid),
    SLICE(SubgroupProperties, SUBGROUP_PROPERTIES, core_1_1.subgroupSize, quadOperationsInAllStages),
    SLICE(PointClippingProperties, POINT_CLIPPING_PROPERTIES, core_1_1.pointClippingBehavior,
          pointClippingBehavior),
    SLICE(MultiviewProperties, MULTIVIEW_PROPERTIES, core_1_1.maxMultiviewViewCount,
          maxMultiviewInstanceIndex),
    SLICE(ProtectedMemoryProperties, PROTECTED_MEMORY_PROPERTIES, core_1_1.protectedNoFault,
          protectedNoFault),
    SLICE(Maintenance3Properties, MAINTENANCE_3_PROPERTIES, core_1_1.maxPerSetDescriptors,
          maxMemoryAllocationSize),
    SLICE(Vulkan12Properties, VULKAN_1_2_PROPERTIES, core_1_2.driverID, framebufferIntegerColorSampleCounts),
    SLICE(DriverProperties, DRIVER_PROPERTIES, core_1_2.driverID, conformanceVersion),
    SLICE(FloatControlsProperties, FLOAT_CONTROLS_PROPERTIES, core_1_2.denormBehaviorIndependence,
          shaderRoundingModeRTZFloat64),
    SLICE(DescriptorIndexingProperties, DESCRIPTOR_INDEXING_PROPERTIES,
          core_1_2.maxUpdateAfterBindDescriptorsInAllPools, maxDescriptorSetUpdateAfterBindInputAttachments),
    SLICE(DepthStencilResolveProperties, DEPTH_STENCIL_RESOLVE_PROPERTIES,
          core_1_2.supportedDepthResolveModes, independentResolve),
    SLICE(SamplerFilterMinmaxProperties, SAMPLER_FILTER_MINMAX_PROPERTIES,
          core_1_2.filterMinmaxSingleComponentFormats, filterMinmaxImageComponentMapping),
    SLICE(TimelineSemaphoreProperties, TIMELINE_SEMAPHORE_PROPERTIES,
          core_1_2.maxTimelineSemaphoreValueDifference, maxTimelineSemaphoreValueDifference),
    SLICE(Vulkan13Properties, VULKAN_1_3_PROPERTIES, core_1_3.minSubgroupSize, maxBufferSize),
    SLICE(SubgroupSizeControlProperties, SUBGROUP_SIZE_CONTROL_PROPERTIES, core_1_3.minSubgroupSize,
          requiredSubgroupSizeStages),
    SLICE(InlineUniformBlockProperties, INLINE_UNIFORM_BLOCK_PROPERTIES, core_1_3.maxInlineUniformBlockSize,
          maxDescriptorSetUpdateAfterBindInlineUniformBlocks),
    SLICE(ShaderIntegerDotProductProperties, SHADER_INTEGER_DOT_PRODUCT_PROPERTIES,
          core_1_3.integerDotProduct8BitUnsignedAccelerated,
          integerDotProductAccumulatingSaturating64BitMixedSignednessAccelerated),
    SLICE(TexelBufferAlignmentProperties, TEXEL_BUFFER_ALIGNMENT_PROPERTIES,
          core_1_3.storageTexelBufferOffsetAlignmentBytes, uniformTexelBufferOffsetSingleTexelAlignment),
    SLICE(Maintenance4Properties, MAINTENANCE_4_PROPERTIES, core_1_3.maxBufferSize, maxBufferSize),
    SLICE(PushDescriptorPropertiesKHR, PUSH_DESCRIPTOR_PROPERTIES_KHR, push_descriptor.maxPushDescriptors,
          maxPushDescriptors),
    SLICE(LineRasterizationPropertiesEXT, LINE_RASTERIZATION_PROPERTIES_EXT, lines.lineSubPixelPrecisionBits,
          lineSubPixelPrecisionBits),
    SLICE(MultiDrawPropertiesEXT, MULTI_DRAW_PROPERTIES_EXT, multi_draw.maxMultiDrawCount, maxMultiDrawCount),
    SLICE(ProvokingVertexPropertiesEXT, PROVOKING_VERTEX_PROPERTIES_EXT,
          provoking_vertex.provokingVertexModePerPipeline,
          transformFeedbackPreservesTriangleFanProvokingVertex),
    SLICE(VertexAttributeDivisorPropertiesEXT, VERTEX_ATTRIBUTE_DIVISOR_PROPERTIES_EXT,
          divisor.maxVertexAttribDivisor, maxVertexAttribDivisor),
    SLICE(CustomBorderColorPropertiesEXT, CUSTOM_BORDER_COLOR_PROPERTIES_EXT,
          custom_border_color.maxCustomBorderColorSamplers, maxCustomBorderColorSamplers),
    SLICE(Robustness2PropertiesEXT, ROBUSTNESS_2_PROPERTIES_EXT,
          robustness2.robustStorageBufferAccessSizeAlignment, robustUniformBufferAccessSizeAlignment),
};

static driver_property_record properties_of(VkPhysicalDevice physical)
{
    const ir_profile *profile = &physical->profile;
    driver_property_record all = driver_properties;
    all.core_1_2.conformanceVersion.major = physical->is_shown_to_wgpu;
    all.core.limits.subPixelPrecisionBits = profile->subpixel_bits;
    all.lines.lineSubPixelPrecisionBits = profile->subpixel_bits;
    all.core.limits.pointSizeGranularity = all.core.limits.lineWidthGranularity =
        2.0f / (float)(1 << profile->subpixel_bits);
    all.core.limits.subTexelPrecisionBits = profile->subtexel_bits;
    all.core.limits.mipmapPrecisionBits = MIN(profile->mipmap_bits, DETAIL_BITS);
    all.core_1_1.subgroupSize = profile->subgroup_size;
    all.core_1_2.shaderDenormPreserveFloat32 = profile->denormals == IR_DENORMALS_KEPT;
    all.core_1_3.minSubgroupSize = profile->subgroup_size;
    all.core_1_3.maxSubgroupSize = profile->subgroup_size;
    all.core_1_3.maxComputeWorkgroupSubgroups = RASTER_MAX_INVOCATIONS / profile->subgroup_size;
    if (memcmp(profile->values, ir_portable_profile.values, sizeof profile->values) != 0)
        snprintf(all.core.deviceName, sizeof all.core.deviceName, "Tilewave (%.240s)",
                 ir_profile_spell(profile).text);
    return all;
}

void driver_GetPhysicalDeviceProperties(VkPhysicalDevice physical, VkPhysicalDeviceProperties *out)
{
    *out = properties_of(physical).core;
}

void driver_GetPhysicalDeviceProperties2(VkPhysicalDevice physical, VkPhysicalDeviceProperties2 *out)
{
    const driver_property_record all = properties_of(physical);
    out->properties = all.core;
    driver_answer_chain(out->pNext, &all, slices, COUNT_OF(slices));
}
