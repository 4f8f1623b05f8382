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
    .limits.maxImageArrayLayers = RASTER_MAX_LAYERS,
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
    .limits.maxTessellationGenerationLevel = RASTER_MAX_TESS_LEVEL,
    .limits.maxTessellationPatchSize = IR_MAX_PATCH_VERTICES,
    .limits.maxTessellationControlPerVertexInputComponents = 4 * RASTER_MAX_VARYINGS,
    .limits.maxTessellationControlPerVertexOutputComponents = 4 * RASTER_MAX_VARYINGS,
    .limits.maxTessellationControlPerPatchOutputComponents = 4 * RASTER_MAX_VARYINGS,
    .limits.maxTessellationControlTotalOutputComponents =
        4 * RASTER_MAX_VARYINGS * (IR_MAX_PATCH_VERTICES + 1),
    .limits.maxTessellationEvaluationInputComponents = 4 * RASTER_MAX_VARYINGS,
    .limits.maxTessellationEvaluationOutputComponents = 4 * RASTER_MAX_VARYINGS,
    .limits.maxGeometryShaderInvocations = IR_MAX_GEOMETRY_INVOCATIONS,
    .limits.maxGeometryInputComponents = 4 * RASTER_MAX_VARYINGS,
    .limits.maxGeometryOutputComponents = 4 * RASTER_MAX_VARYINGS,
    .limits.maxGeometryOutputVertices = IR_MAX_GEOMETRY_VERTICES,
    .limits.maxGeometryTotalOutputComponents = 4 * IR_MAX_GEOMETRY_VERTICES,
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

    .limits.maxViewports = RASTER_MAX_VIEWPORTS,
    .limits.maxViewportDimensions = {RASTER_MAX_IMAGE_SIZE, RASTER_MAX_IMAGE_SIZE},
    .limits.viewportBoundsRange = {-2 * RASTER_MAX_IMAGE_SIZE, 2 * RASTER_MAX_IMAGE_SIZE - 1},
    .limits.maxFramebufferWidth = RASTER_MAX_IMAGE_SIZE,
    .limits.maxFramebufferHeight = RASTER_MAX_IMAGE_SIZE,
    .limits.maxFramebufferLayers = RASTER_MAX_LAYERS,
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
    .subgroupSupportedStages = VK_SHADER_STAGE_ALL_GRAPHICS | VK_SHADER_STAGE_COMPUTE_BIT,
    .subgroupSupportedOperations = VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_VOTE_BIT |
                                   VK_SUBGROUP_FEATURE_ARITHMETIC_BIT | VK_SUBGROUP_FEATURE_BALLOT_BIT |
                                   VK_SUBGROUP_FEATURE_SHUFFLE_BIT |
                                   VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT |
                                   VK_SUBGROUP_FEATURE_CLUSTERED_BIT | VK_SUBGROUP_FEATURE_QUAD_BIT |
                                   VK_SUBGROUP_FEATURE_ROTATE_BIT | VK_SUBGROUP_FEATURE_ROTATE_CLUSTERED_BIT,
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
    .requiredSubgroupSizeStages = VK_SHADER_STAGE_ALL_GRAPHICS | VK_SHADER_STAGE_COMPUTE_BIT,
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

    /* Vulkan 1.4. */
    .maxVertexAttribDivisor = UINT32_MAX,
    .supportsNonZeroFirstInstance = true,
    .maxPushDescriptors = DRIVER_MAX_PUSH_DESCRIPTORS,
    .dynamicRenderingLocalReadDepthStencilAttachments = true,
    .dynamicRenderingLocalReadMultisampledAttachments = true,
    .depthStencilSwizzleOneSupport = true,
    .polygonModePointSize = true,
    .nonStrictSinglePixelWideLinesUseParallelogram = true,
    .nonStrictWideLinesUseParallelogram = true,
    .blockTexelViewCompatibleMultipleLayers = true,
    .maxCombinedImageSamplerDescriptorCount = 1,
    .defaultRobustnessStorageBuffers = VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_ROBUST_BUFFER_ACCESS_2,
    .defaultRobustnessUniformBuffers = VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_ROBUST_BUFFER_ACCESS_2,
    .defaultRobustnessVertexInputs = VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_ROBUST_BUFFER_ACCESS_2,
    .defaultRobustnessImages = VK_PIPELINE_ROBUSTNESS_IMAGE_BEHAVIOR_ROBUST_IMAGE_ACCESS_2,
    .optimalTilingLayoutUUID = "Tilewave rows 1",
    .identicalMemoryTypeRequirements = true,

    /* Extensions. */
    .separateDepthStencilAttachmentAccess = true,
    .maxDescriptorSetTotalUniformBuffersDynamic = DRIVER_MAX_DYNAMIC_BUFFERS,
    .maxDescriptorSetTotalStorageBuffersDynamic = DRIVER_MAX_DYNAMIC_BUFFERS,
    .maxDescriptorSetTotalBuffersDynamic = 2 * DRIVER_MAX_DYNAMIC_BUFFERS,
    .maxDescriptorSetUpdateAfterBindTotalUniformBuffersDynamic = DRIVER_MAX_DYNAMIC_BUFFERS,
    .maxDescriptorSetUpdateAfterBindTotalStorageBuffersDynamic = DRIVER_MAX_DYNAMIC_BUFFERS,
    .maxDescriptorSetUpdateAfterBindTotalBuffersDynamic = 2 * DRIVER_MAX_DYNAMIC_BUFFERS,
    .maxTransformFeedbackStreams = IR_MAX_STREAMS,
    .maxTransformFeedbackBuffers = IR_MAX_FEEDBACK_BUFFERS,
    .maxTransformFeedbackBufferSize = MAX_BUFFER_SIZE,
    .maxTransformFeedbackStreamDataSize = IR_MAX_FEEDBACK_STRIDE,
    .maxTransformFeedbackBufferDataSize = 16 * RASTER_MAX_VARYINGS,
    .maxTransformFeedbackBufferDataStride = IR_MAX_FEEDBACK_STRIDE,
    .transformFeedbackQueries = true,
    .transformFeedbackRasterizationStreamSelect = true,
    .transformFeedbackDraw = true,
    .transformFeedbackPreservesTriangleFanProvokingVertex = true,
    .graphicsPipelineLibraryFastLinking = true,
    .graphicsPipelineLibraryIndependentInterpolationDecoration = true,
    .dynamicPrimitiveTopologyUnrestricted = true,
    .shaderBinaryUUID = "Tilewave shader",
    .shaderBinaryVersion = DRIVER_SHADER_BINARY_VERSION,
    .maxCommandBufferNestingLevel = 64,
    .advancedBlendMaxColorAttachments = RASTER_MAX_COLOR_TARGETS,
    .advancedBlendIndependentBlend = true,
    .advancedBlendNonPremultipliedSrcColor = true,
    .advancedBlendNonPremultipliedDstColor = true,
    .sampleLocationSampleCounts = DRIVER_MSAA_COUNTS,
    .maxSampleLocationGridSize = {1, 1},
    .sampleLocationCoordinateRange = {0, 1 - 1.0f / (1 << RASTER_SAMPLE_STEP_BITS)},
    .sampleLocationSubPixelBits = RASTER_SAMPLE_STEP_BITS,
    .variableSampleLocations = true,
    .minImportedHostPointerAlignment = 4096,
    .maxMultiDrawCount = UINT32_MAX,
    .provokingVertexModePerPipeline = true,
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

void driver_GetPhysicalDeviceMultisamplePropertiesEXT(VkPhysicalDevice physical,
                                                      VkSampleCountFlagBits samples,
                                                      VkMultisamplePropertiesEXT *out)
{
    const driver_properties *all = &physical->offer.properties;
    out->maxSampleLocationGridSize =
        samples & all->sampleLocationSampleCounts ? all->maxSampleLocationGridSize : (VkExtent2D){0};
}

void driver_GetPhysicalDeviceProperties(VkPhysicalDevice physical, VkPhysicalDeviceProperties *out)
{
    driver_answer_query(&driver_properties_map, &physical->offer.properties, out, NULL);
}

/* An image has only one layout in memory, so the host can copy it in any. */
static void list_layouts(uint32_t *count, VkImageLayout *out)
{
    static const VkImageLayout layouts[] = {
        VK_IMAGE_LAYOUT_GENERAL,
        VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
        VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
        VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL,
        VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
        VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
        VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
        VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_STENCIL_ATTACHMENT_OPTIMAL,
        VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_STENCIL_READ_ONLY_OPTIMAL,
        VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_OPTIMAL,
        VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_OPTIMAL,
        VK_IMAGE_LAYOUT_STENCIL_ATTACHMENT_OPTIMAL,
        VK_IMAGE_LAYOUT_STENCIL_READ_ONLY_OPTIMAL,
        VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL,
        VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL,
    };
    driver_enumerate(count, out, layouts, COUNT_OF(layouts), sizeof *layouts);
}

/* The properties that are arrays in the application's memory. */
static void answer_lists(const void *chain)
{
    VkPhysicalDeviceVulkan14Properties *core =
        (void *)driver_find_in_chain(chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_4_PROPERTIES);
    VkPhysicalDeviceHostImageCopyProperties *copies =
        (void *)driver_find_in_chain(chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_HOST_IMAGE_COPY_PROPERTIES);
    VkPhysicalDeviceLayeredApiPropertiesListKHR *layers = (void *)driver_find_in_chain(
        chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_LAYERED_API_PROPERTIES_LIST_KHR);
    if (core) {
        list_layouts(&core->copySrcLayoutCount, core->pCopySrcLayouts);
        list_layouts(&core->copyDstLayoutCount, core->pCopyDstLayouts);
    }
    if (copies) {
        list_layouts(&copies->copySrcLayoutCount, copies->pCopySrcLayouts);
        list_layouts(&copies->copyDstLayoutCount, copies->pCopyDstLayouts);
    }
    if (layers)
        layers->layeredApiCount = 0;
}

void driver_GetPhysicalDeviceProperties2(VkPhysicalDevice physical, VkPhysicalDeviceProperties2 *out)
{
    answer_lists(out->pNext);
    driver_answer_query(&driver_properties_map, &physical->offer.properties, &out->properties, out->pNext);
}
