/* The features that the device supports. A feature that is not listed here is false. Queries and device
 * creation both reach this one record through the generated map of api/tables.h. */
#include "driver/caps/feature.h"

#include "driver/core/instance.h"

const driver_features driver_all_features = {
    /* Vulkan 1.0. */
    .robustBufferAccess = true,
    .fullDrawIndexUint32 = true,
    .imageCubeArray = true,
    .independentBlend = true,
    .geometryShader = true,
    .tessellationShader = true,
    .sampleRateShading = true,
    .dualSrcBlend = true,
    .logicOp = true,
    .multiDrawIndirect = true,
    .drawIndirectFirstInstance = true,
    .depthClamp = true,
    .depthBiasClamp = true,
    .fillModeNonSolid = true,
    .depthBounds = true,
    .wideLines = true,
    .largePoints = true,
    .alphaToOne = true,
    .multiViewport = true,
    .samplerAnisotropy = true,
    .textureCompressionETC2 = true,
    .textureCompressionBC = true,
    .occlusionQueryPrecise = true,
    .pipelineStatisticsQuery = true,
    .vertexPipelineStoresAndAtomics = true,
    .fragmentStoresAndAtomics = true,
    .shaderTessellationAndGeometryPointSize = true,
    .shaderImageGatherExtended = true,
    .shaderStorageImageExtendedFormats = true,
    .shaderStorageImageMultisample = true,
    .shaderStorageImageReadWithoutFormat = true,
    .shaderStorageImageWriteWithoutFormat = true,
    .shaderUniformBufferArrayDynamicIndexing = true,
    .shaderSampledImageArrayDynamicIndexing = true,
    .shaderStorageBufferArrayDynamicIndexing = true,
    .shaderStorageImageArrayDynamicIndexing = true,
    .shaderClipDistance = true,
    .shaderCullDistance = true,
    .shaderFloat64 = true,
    .shaderInt64 = true,
    .shaderInt16 = true,
    .shaderResourceMinLod = true,
    .variableMultisampleRate = true,
    .inheritedQueries = true,

    /* Vulkan 1.1. */
    .storageBuffer16BitAccess = true,
    .uniformAndStorageBuffer16BitAccess = true,
    .storagePushConstant16 = true,
    .storageInputOutput16 = true,
    .multiview = true,
    .multiviewGeometryShader = true,
    .multiviewTessellationShader = true,
    .variablePointersStorageBuffer = true,
    .variablePointers = true,
    .samplerYcbcrConversion = true,
    .shaderDrawParameters = true,

    /* Vulkan 1.2. */
    .samplerMirrorClampToEdge = true,
    .drawIndirectCount = true,
    .storageBuffer8BitAccess = true,
    .uniformAndStorageBuffer8BitAccess = true,
    .storagePushConstant8 = true,
    .shaderBufferInt64Atomics = true,
    .shaderSharedInt64Atomics = true,
    .shaderFloat16 = true,
    .shaderInt8 = true,
    .descriptorIndexing = true,
    .shaderInputAttachmentArrayDynamicIndexing = true,
    .shaderUniformTexelBufferArrayDynamicIndexing = true,
    .shaderStorageTexelBufferArrayDynamicIndexing = true,
    .shaderUniformBufferArrayNonUniformIndexing = true,
    .shaderSampledImageArrayNonUniformIndexing = true,
    .shaderStorageBufferArrayNonUniformIndexing = true,
    .shaderStorageImageArrayNonUniformIndexing = true,
    .shaderInputAttachmentArrayNonUniformIndexing = true,
    .shaderUniformTexelBufferArrayNonUniformIndexing = true,
    .shaderStorageTexelBufferArrayNonUniformIndexing = true,
    .descriptorBindingUniformBufferUpdateAfterBind = true,
    .descriptorBindingSampledImageUpdateAfterBind = true,
    .descriptorBindingStorageImageUpdateAfterBind = true,
    .descriptorBindingStorageBufferUpdateAfterBind = true,
    .descriptorBindingUniformTexelBufferUpdateAfterBind = true,
    .descriptorBindingStorageTexelBufferUpdateAfterBind = true,
    .descriptorBindingUpdateUnusedWhilePending = true,
    .descriptorBindingPartiallyBound = true,
    .descriptorBindingVariableDescriptorCount = true,
    .runtimeDescriptorArray = true,
    .samplerFilterMinmax = true,
    .scalarBlockLayout = true,
    .imagelessFramebuffer = true,
    .uniformBufferStandardLayout = true,
    .shaderSubgroupExtendedTypes = true,
    .separateDepthStencilLayouts = true,
    .hostQueryReset = true,
    .timelineSemaphore = true,
    .bufferDeviceAddress = true,
    .vulkanMemoryModel = true,
    .vulkanMemoryModelDeviceScope = true,
    .vulkanMemoryModelAvailabilityVisibilityChains = true,
    .shaderOutputViewportIndex = true,
    .shaderOutputLayer = true,
    .subgroupBroadcastDynamicId = true,

    /* Vulkan 1.3. */
    .robustImageAccess = true,
    .inlineUniformBlock = true,
    .descriptorBindingInlineUniformBlockUpdateAfterBind = true,
    .pipelineCreationCacheControl = true,
    .privateData = true,
    .shaderDemoteToHelperInvocation = true,
    .shaderTerminateInvocation = true,
    .subgroupSizeControl = true,
    .computeFullSubgroups = true,
    .synchronization2 = true,
    .shaderZeroInitializeWorkgroupMemory = true,
    .dynamicRendering = true,
    .shaderIntegerDotProduct = true,
    .maintenance4 = true,

    /* Vulkan 1.4. */
    .globalPriorityQuery = true,
    .shaderSubgroupRotate = true,
    .shaderSubgroupRotateClustered = true,
    .shaderFloatControls2 = true,
    .shaderExpectAssume = true,
    .indexTypeUint8 = true,
    .rectangularLines = true,
    .bresenhamLines = true,
    .smoothLines = true,
    .stippledRectangularLines = true,
    .stippledBresenhamLines = true,
    .stippledSmoothLines = true,
    .vertexAttributeInstanceRateDivisor = true,
    .vertexAttributeInstanceRateZeroDivisor = true,
    .dynamicRenderingLocalRead = true,
    .maintenance5 = true,
    .maintenance6 = true,
    .pipelineProtectedAccess = true,
    .pipelineRobustness = true,
    .hostImageCopy = true,
    .pushDescriptor = true,

    /* Extensions. */
    .maintenance7 = true,
    .maintenance8 = true,
    .transformFeedback = true,
    .geometryStreams = true,
    .primitivesGeneratedQuery = true,
    .primitivesGeneratedQueryWithRasterizerDiscard = true,
    .primitivesGeneratedQueryWithNonZeroStreams = true,
    .graphicsPipelineLibrary = true,
    .shaderObject = true,
    .attachmentFeedbackLoopLayout = true,
    .attachmentFeedbackLoopDynamicState = true,
    .dynamicRenderingUnusedAttachments = true,
    .depthBiasControl = true,
    .leastRepresentableValueForceUnormRepresentation = true,
    .floatRepresentation = true,
    .fragmentShaderSampleInterlock = true,
    .fragmentShaderPixelInterlock = true,
    .image2DViewOf3D = true,
    .sampler2DViewOf3D = true,
    .mutableDescriptorType = true,
    .nonSeamlessCubeMap = true,
    .nestedCommandBuffer = true,
    .nestedCommandBufferRendering = true,
    .nestedCommandBufferSimultaneousUse = true,
    .ycbcr2plane444Formats = true,
    .ycbcrImageArrays = true,
    .shaderMaximalReconvergence = true,
    .shaderRelaxedExtendedInstruction = true,
    .shaderBufferFloat32Atomics = true,
    .shaderBufferFloat32AtomicAdd = true,
    .shaderBufferFloat32AtomicMinMax = true,
    .shaderBufferFloat64Atomics = true,
    .shaderBufferFloat64AtomicAdd = true,
    .shaderBufferFloat64AtomicMinMax = true,
    .shaderSharedFloat32Atomics = true,
    .shaderSharedFloat32AtomicAdd = true,
    .shaderSharedFloat32AtomicMinMax = true,
    .shaderSharedFloat64Atomics = true,
    .shaderSharedFloat64AtomicAdd = true,
    .shaderSharedFloat64AtomicMinMax = true,
    .shaderImageInt64Atomics = true,
    .shaderImageFloat32Atomics = true,
    .shaderImageFloat32AtomicAdd = true,
    .shaderImageFloat32AtomicMinMax = true,
    .formatA4R4G4B4 = true,
    .formatA4B4G4R4 = true,
    .conditionalRendering = true,
    .inheritedConditionalRendering = true,
    .extendedDynamicState = true,
    .extendedDynamicState2 = true,
    .extendedDynamicState2LogicOp = true,
    .extendedDynamicState2PatchControlPoints = true,
    .extendedDynamicState3TessellationDomainOrigin = true,
    .extendedDynamicState3DepthClampEnable = true,
    .extendedDynamicState3PolygonMode = true,
    .extendedDynamicState3RasterizationSamples = true,
    .extendedDynamicState3SampleMask = true,
    .extendedDynamicState3SampleLocationsEnable = true,
    .extendedDynamicState3AlphaToCoverageEnable = true,
    .extendedDynamicState3AlphaToOneEnable = true,
    .extendedDynamicState3LogicOpEnable = true,
    .extendedDynamicState3ColorBlendEnable = true,
    .extendedDynamicState3ColorBlendEquation = true,
    .extendedDynamicState3ColorWriteMask = true,
    .extendedDynamicState3ColorBlendAdvanced = true,
    .advancedBlendCoherentOperations = true,
    .extendedDynamicState3RasterizationStream = true,
    .extendedDynamicState3DepthClipEnable = true,
    .extendedDynamicState3ProvokingVertexMode = true,
    .extendedDynamicState3LineRasterizationMode = true,
    .extendedDynamicState3LineStippleEnable = true,
    .extendedDynamicState3DepthClipNegativeOneToOne = true,
    .colorWriteEnable = true,
    .depthClipControl = true,
    .depthClipEnable = true,
    .multiDraw = true,
    .primitiveTopologyListRestart = true,
    .primitiveTopologyPatchListRestart = true,
    .provokingVertexLast = true,
    .transformFeedbackPreservesProvokingVertex = true,
    .vertexInputDynamicState = true,
    .customBorderColors = true,
    .customBorderColorWithoutFormat = true,
    .borderColorSwizzle = true,
    .borderColorSwizzleFromImage = true,
    .robustBufferAccess2 = true,
    .robustImageAccess2 = true,
    .nullDescriptor = true,
    .pipelineExecutableInfo = true,
    .texelBufferAlignment = true,
    .shaderSubgroupUniformControlFlow = true,
    .workgroupMemoryExplicitLayout = true,
    .workgroupMemoryExplicitLayoutScalarBlockLayout = true,
    .workgroupMemoryExplicitLayout8BitAccess = true,
    .workgroupMemoryExplicitLayout16BitAccess = true,
};

static const char *name_of(const driver_member_map *member)
{
    const driver_limit *feature = driver_features_limits;
    while (feature->name && feature->offset != member->record_offset)
        feature++;
    return feature->name;
}

/* Enables the features that are true in `wanted`, which is a struct of the map's type or NULL. */
static bool enable_struct(const driver_features *supported, const driver_struct_map *map, const void *wanted,
                          driver_features *enabled, tw_error *error)
{
    for (size_t i = 0; wanted && i < map->member_count; i++) {
        const driver_member_map *member = &map->members[i];
        if (!*(const VkBool32 *)((const char *)wanted + member->struct_offset))
            continue;
        if (!*(const VkBool32 *)((const char *)supported + member->record_offset))
            return error_set(error, "the feature %s of %s is not supported", name_of(member), map->name);
        *(VkBool32 *)((char *)enabled + member->record_offset) = true;
    }
    return true;
}

bool driver_enable_features(const driver_features *supported, const VkDeviceCreateInfo *info,
                            driver_features *enabled, tw_error *error)
{
    *enabled = (driver_features){0};
    for (size_t i = 0; i < driver_features_map.chained_count; i++) {
        const driver_struct_map *map = &driver_features_map.chained[i];
        if (!enable_struct(supported, map, driver_find_in_chain(info->pNext, map->type), enabled, error))
            return false;
    }
    const VkPhysicalDeviceFeatures2 *chained =
        driver_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
    return enable_struct(supported, &driver_features_map.base,
                         chained ? &chained->features : info->pEnabledFeatures, enabled, error);
}

void driver_GetPhysicalDeviceFeatures(VkPhysicalDevice physical, VkPhysicalDeviceFeatures *out)
{
    driver_answer_query(&driver_features_map, &physical->offer.features, out, NULL);
}

void driver_GetPhysicalDeviceFeatures2(VkPhysicalDevice physical, VkPhysicalDeviceFeatures2 *out)
{
    driver_answer_query(&driver_features_map, &physical->offer.features, &out->features, out->pNext);
}
