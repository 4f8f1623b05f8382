/* The device's features. One that is not listed is absent. */
#include "driver/api/feature.h"

#include "driver/api/chain.h"

static const driver_features supported = {
    .core.robustBufferAccess = true,
    .core.fullDrawIndexUint32 = true,
    .core.imageCubeArray = true,
    .core.independentBlend = true,
    .core.sampleRateShading = true,
    .core.dualSrcBlend = true,
    .core.logicOp = true,
    .core.multiDrawIndirect = true,
    .core.drawIndirectFirstInstance = true,
    .core.depthClamp = true,
    .core.depthBiasClamp = true,
    .core.fillModeNonSolid = true,
    .core.depthBounds = true,
    .core.wideLines = true,
    .core.largePoints = true,
    .core.alphaToOne = true,
    .core.samplerAnisotropy = true,
    .core.textureCompressionETC2 = true,
    .core.textureCompressionBC = true,
    .core.occlusionQueryPrecise = true,
    .core.vertexPipelineStoresAndAtomics = true,
    .core.fragmentStoresAndAtomics = true,
    .core.shaderImageGatherExtended = true,
    .core.shaderStorageImageExtendedFormats = true,
    .core.shaderStorageImageMultisample = true,
    .core.shaderStorageImageReadWithoutFormat = true,
    .core.shaderStorageImageWriteWithoutFormat = true,
    .core.shaderUniformBufferArrayDynamicIndexing = true,
    .core.shaderSampledImageArrayDynamicIndexing = true,
    .core.shaderStorageBufferArrayDynamicIndexing = true,
    .core.shaderStorageImageArrayDynamicIndexing = true,
    .core.shaderClipDistance = true,
    .core.shaderCullDistance = true,
    .core.shaderFloat64 = true,
    .core.shaderInt64 = true,
    .core.shaderInt16 = true,
    .core.shaderResourceMinLod = true,
    .core.variableMultisampleRate = true,
    .core.inheritedQueries = true,

    .core_1_1.storageBuffer16BitAccess = true,
    .core_1_1.uniformAndStorageBuffer16BitAccess = true,
    .core_1_1.storagePushConstant16 = true,
    .core_1_1.storageInputOutput16 = true,
    .core_1_1.multiview = true,
    .core_1_1.variablePointersStorageBuffer = true,
    .core_1_1.variablePointers = true,
    .core_1_1.shaderDrawParameters = true,

    .core_1_2.samplerMirrorClampToEdge = true,
    .core_1_2.drawIndirectCount = true,
    .core_1_2.storageBuffer8BitAccess = true,
    .core_1_2.uniformAndStorageBuffer8BitAccess = true,
    .core_1_2.storagePushConstant8 = true,
    .core_1_2.shaderBufferInt64Atomics = true,
    .core_1_2.shaderSharedInt64Atomics = true,
    .core_1_2.shaderFloat16 = true,
    .core_1_2.shaderInt8 = true,
    .core_1_2.descriptorIndexing = true,
    .core_1_2.shaderInputAttachmentArrayDynamicIndexing = true,
    .core_1_2.shaderUniformTexelBufferArrayDynamicIndexing = true,
    .core_1_2.shaderStorageTexelBufferArrayDynamicIndexing = true,
    .core_1_2.shaderUniformBufferArrayNonUniformIndexing = true,
    .core_1_2.shaderSampledImageArrayNonUniformIndexing = true,
    .core_1_2.shaderStorageBufferArrayNonUniformIndexing = true,
    .core_1_2.shaderStorageImageArrayNonUniformIndexing = true,
    .core_1_2.shaderInputAttachmentArrayNonUniformIndexing = true,
    .core_1_2.shaderUniformTexelBufferArrayNonUniformIndexing = true,
    .core_1_2.shaderStorageTexelBufferArrayNonUniformIndexing = true,
    .core_1_2.descriptorBindingUniformBufferUpdateAfterBind = true,
    .core_1_2.descriptorBindingSampledImageUpdateAfterBind = true,
    .core_1_2.descriptorBindingStorageImageUpdateAfterBind = true,
    .core_1_2.descriptorBindingStorageBufferUpdateAfterBind = true,
    .core_1_2.descriptorBindingUniformTexelBufferUpdateAfterBind = true,
    .core_1_2.descriptorBindingStorageTexelBufferUpdateAfterBind = true,
    .core_1_2.descriptorBindingUpdateUnusedWhilePending = true,
    .core_1_2.descriptorBindingPartiallyBound = true,
    .core_1_2.descriptorBindingVariableDescriptorCount = true,
    .core_1_2.runtimeDescriptorArray = true,
    .core_1_2.samplerFilterMinmax = true,
    .core_1_2.scalarBlockLayout = true,
    .core_1_2.imagelessFramebuffer = true,
    .core_1_2.uniformBufferStandardLayout = true,
    .core_1_2.shaderSubgroupExtendedTypes = true,
    .core_1_2.separateDepthStencilLayouts = true,
    .core_1_2.hostQueryReset = true,
    .core_1_2.timelineSemaphore = true,
    .core_1_2.bufferDeviceAddress = true,
    .core_1_2.vulkanMemoryModel = true,
    .core_1_2.vulkanMemoryModelDeviceScope = true,
    .core_1_2.vulkanMemoryModelAvailabilityVisibilityChains = true,
    .core_1_2.subgroupBroadcastDynamicId = true,

    .core_1_3.robustImageAccess = true,
    .core_1_3.inlineUniformBlock = true,
    .core_1_3.descriptorBindingInlineUniformBlockUpdateAfterBind = true,
    .core_1_3.pipelineCreationCacheControl = true,
    .core_1_3.privateData = true,
    .core_1_3.shaderDemoteToHelperInvocation = true,
    .core_1_3.shaderTerminateInvocation = true,
    .core_1_3.subgroupSizeControl = true,
    .core_1_3.computeFullSubgroups = true,
    .core_1_3.synchronization2 = true,
    .core_1_3.shaderZeroInitializeWorkgroupMemory = true,
    .core_1_3.dynamicRendering = true,
    .core_1_3.shaderIntegerDotProduct = true,
    .core_1_3.maintenance4 = true,

    .formats_4444.formatA4R4G4B4 = true,
    .formats_4444.formatA4B4G4R4 = true,
    .conditions.conditionalRendering = true,
    .conditions.inheritedConditionalRendering = true,
    .dynamic_state.extendedDynamicState = true,
    .dynamic_state2.extendedDynamicState2 = true,
    .dynamic_state2.extendedDynamicState2LogicOp = true,
    .color_write.colorWriteEnable = true,
    .depth_clip_control.depthClipControl = true,
    .depth_clip.depthClipEnable = true,
    .byte_indices.indexTypeUint8 = true,
    .lines.rectangularLines = true,
    .lines.bresenhamLines = true,
    .multi_draw.multiDraw = true,
    .list_restart.primitiveTopologyListRestart = true,
    .provoking_vertex.provokingVertexLast = true,
    .divisor.vertexAttributeInstanceRateDivisor = true,
    .divisor.vertexAttributeInstanceRateZeroDivisor = true,
    .dynamic_vertex_input.vertexInputDynamicState = true,
    .custom_border_color.customBorderColors = true,
    .custom_border_color.customBorderColorWithoutFormat = true,
    .border_color_swizzle.borderColorSwizzle = true,
    .border_color_swizzle.borderColorSwizzleFromImage = true,
    .robustness2.robustBufferAccess2 = true,
    .robustness2.robustImageAccess2 = true,
    .robustness2.nullDescriptor = true,
    .executables.pipelineExecutableInfo = true,
    .texel_buffer_alignment.texelBufferAlignment = true,
    .uniform_control_flow.shaderSubgroupUniformControlFlow = true,
    .workgroup_layout.workgroupMemoryExplicitLayout = true,
    .workgroup_layout.workgroupMemoryExplicitLayoutScalarBlockLayout = true,
    .workgroup_layout.workgroupMemoryExplicitLayout8BitAccess = true,
    .workgroup_layout.workgroupMemoryExplicitLayout16BitAccess = true,
};

#define SLICE(...) DRIVER_SLICE(driver_features, __VA_ARGS__)

static const driver_slice core_slice = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                        offsetof(driver_features, core), sizeof supported.core,
                                        "VkPhysicalDeviceFeatures"};

static const driver_slice slices[] = {
    SLICE(Vulkan11Features, VULKAN_1_1_FEATURES, core_1_1.storageBuffer16BitAccess, shaderDrawParameters),
    SLICE(16BitStorageFeatures, 16BIT_STORAGE_FEATURES, core_1_1.storageBuffer16BitAccess,
          storageInputOutput16),
    SLICE(MultiviewFeatures, MULTIVIEW_FEATURES, core_1_1.multiview, multiviewTessellationShader),
    SLICE(VariablePointersFeatures, VARIABLE_POINTERS_FEATURES, core_1_1.variablePointersStorageBuffer,
          variablePointers),
    SLICE(ProtectedMemoryFeatures, PROTECTED_MEMORY_FEATURES, core_1_1.protectedMemory, protectedMemory),
    SLICE(SamplerYcbcrConversionFeatures, SAMPLER_YCBCR_CONVERSION_FEATURES, core_1_1.samplerYcbcrConversion,
          samplerYcbcrConversion),
    SLICE(ShaderDrawParametersFeatures, SHADER_DRAW_PARAMETERS_FEATURES, core_1_1.shaderDrawParameters,
          shaderDrawParameters),
    SLICE(Vulkan12Features, VULKAN_1_2_FEATURES, core_1_2.samplerMirrorClampToEdge,
          subgroupBroadcastDynamicId),
    SLICE(8BitStorageFeatures, 8BIT_STORAGE_FEATURES, core_1_2.storageBuffer8BitAccess, storagePushConstant8),
    SLICE(ShaderAtomicInt64Features, SHADER_ATOMIC_INT64_FEATURES, core_1_2.shaderBufferInt64Atomics,
          shaderSharedInt64Atomics),
    SLICE(ShaderFloat16Int8Features, SHADER_FLOAT16_INT8_FEATURES, core_1_2.shaderFloat16, shaderInt8),
    SLICE(DescriptorIndexingFeatures, DESCRIPTOR_INDEXING_FEATURES,
          core_1_2.shaderInputAttachmentArrayDynamicIndexing, runtimeDescriptorArray),
    SLICE(ScalarBlockLayoutFeatures, SCALAR_BLOCK_LAYOUT_FEATURES, core_1_2.scalarBlockLayout,
          scalarBlockLayout),
    SLICE(ImagelessFramebufferFeatures, IMAGELESS_FRAMEBUFFER_FEATURES, core_1_2.imagelessFramebuffer,
          imagelessFramebuffer),
    SLICE(UniformBufferStandardLayoutFeatures, UNIFORM_BUFFER_STANDARD_LAYOUT_FEATURES,
          core_1_2.uniformBufferStandardLayout, uniformBufferStandardLayout),
    SLICE(ShaderSubgroupExtendedTypesFeatures, SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES,
          core_1_2.shaderSubgroupExtendedTypes, shaderSubgroupExtendedTypes),
    SLICE(SeparateDepthStencilLayoutsFeatures, SEPARATE_DEPTH_STENCIL_LAYOUTS_FEATURES,
          core_1_2.separateDepthStencilLayouts, separateDepthStencilLayouts),
    SLICE(HostQueryResetFeatures, HOST_QUERY_RESET_FEATURES, core_1_2.hostQueryReset, hostQueryReset),
    SLICE(TimelineSemaphoreFeatures, TIMELINE_SEMAPHORE_FEATURES, core_1_2.timelineSemaphore,
          timelineSemaphore),
    SLICE(BufferDeviceAddressFeatures, BUFFER_DEVICE_ADDRESS_FEATURES, core_1_2.bufferDeviceAddress,
          bufferDeviceAddressMultiDevice),
    SLICE(VulkanMemoryModelFeatures, VULKAN_MEMORY_MODEL_FEATURES, core_1_2.vulkanMemoryModel,
          vulkanMemoryModelAvailabilityVisibilityChains),
    SLICE(Vulkan13Features, VULKAN_1_3_FEATURES, core_1_3.robustImageAccess, maintenance4),
    SLICE(ImageRobustnessFeatures, IMAGE_ROBUSTNESS_FEATURES, core_1_3.robustImageAccess, robustImageAccess),
    SLICE(InlineUniformBlockFeatures, INLINE_UNIFORM_BLOCK_FEATURES, core_1_3.inlineUniformBlock,
          descriptorBindingInlineUniformBlockUpdateAfterBind),
    SLICE(PipelineCreationCacheControlFeatures, PIPELINE_CREATION_CACHE_CONTROL_FEATURES,
          core_1_3.pipelineCreationCacheControl, pipelineCreationCacheControl),
    SLICE(PrivateDataFeatures, PRIVATE_DATA_FEATURES, core_1_3.privateData, privateData),
    SLICE(ShaderDemoteToHelperInvocationFeatures, SHADER_DEMOTE_TO_HELPER_INVOCATION_FEATURES,
          core_1_3.shaderDemoteToHelperInvocation, shaderDemoteToHelperInvocation),
    SLICE(ShaderTerminateInvocationFeatures, SHADER_TERMINATE_INVOCATION_FEATURES,
          core_1_3.shaderTerminateInvocation, shaderTerminateInvocation),
    SLICE(SubgroupSizeControlFeatures, SUBGROUP_SIZE_CONTROL_FEATURES, core_1_3.subgroupSizeControl,
          computeFullSubgroups),
    SLICE(Synchronization2Features, SYNCHRONIZATION_2_FEATURES, core_1_3.synchronization2, synchronization2),
    SLICE(TextureCompressionASTCHDRFeatures, TEXTURE_COMPRESSION_ASTC_HDR_FEATURES,
          core_1_3.textureCompressionASTC_HDR, textureCompressionASTC_HDR),
    SLICE(ZeroInitializeWorkgroupMemoryFeatures, ZERO_INITIALIZE_WORKGROUP_MEMORY_FEATURES,
          core_1_3.shaderZeroInitializeWorkgroupMemory, shaderZeroInitializeWorkgroupMemory),
    SLICE(DynamicRenderingFeatures, DYNAMIC_RENDERING_FEATURES, core_1_3.dynamicRendering, dynamicRendering),
    SLICE(ShaderIntegerDotProductFeatures, SHADER_INTEGER_DOT_PRODUCT_FEATURES,
          core_1_3.shaderIntegerDotProduct, shaderIntegerDotProduct),
    SLICE(Maintenance4Features, MAINTENANCE_4_FEATURES, core_1_3.maintenance4, maintenance4),
    SLICE(4444FormatsFeaturesEXT, 4444_FORMATS_FEATURES_EXT, formats_4444.formatA4R4G4B4, formatA4B4G4R4),
    SLICE(ConditionalRenderingFeaturesEXT, CONDITIONAL_RENDERING_FEATURES_EXT,
          conditions.conditionalRendering, inheritedConditionalRendering),
    SLICE(ExtendedDynamicStateFeaturesEXT, EXTENDED_DYNAMIC_STATE_FEATURES_EXT,
          dynamic_state.extendedDynamicState, extendedDynamicState),
    SLICE(ExtendedDynamicState2FeaturesEXT, EXTENDED_DYNAMIC_STATE_2_FEATURES_EXT,
          dynamic_state2.extendedDynamicState2, extendedDynamicState2PatchControlPoints),
    SLICE(ColorWriteEnableFeaturesEXT, COLOR_WRITE_ENABLE_FEATURES_EXT, color_write.colorWriteEnable,
          colorWriteEnable),
    SLICE(DepthClipControlFeaturesEXT, DEPTH_CLIP_CONTROL_FEATURES_EXT, depth_clip_control.depthClipControl,
          depthClipControl),
    SLICE(DepthClipEnableFeaturesEXT, DEPTH_CLIP_ENABLE_FEATURES_EXT, depth_clip.depthClipEnable,
          depthClipEnable),
    SLICE(IndexTypeUint8FeaturesEXT, INDEX_TYPE_UINT8_FEATURES_EXT, byte_indices.indexTypeUint8,
          indexTypeUint8),
    SLICE(LineRasterizationFeaturesEXT, LINE_RASTERIZATION_FEATURES_EXT, lines.rectangularLines,
          stippledSmoothLines),
    SLICE(MultiDrawFeaturesEXT, MULTI_DRAW_FEATURES_EXT, multi_draw.multiDraw, multiDraw),
    SLICE(PrimitiveTopologyListRestartFeaturesEXT, PRIMITIVE_TOPOLOGY_LIST_RESTART_FEATURES_EXT,
          list_restart.primitiveTopologyListRestart, primitiveTopologyPatchListRestart),
    SLICE(ProvokingVertexFeaturesEXT, PROVOKING_VERTEX_FEATURES_EXT, provoking_vertex.provokingVertexLast,
          transformFeedbackPreservesProvokingVertex),
    SLICE(VertexAttributeDivisorFeaturesEXT, VERTEX_ATTRIBUTE_DIVISOR_FEATURES_EXT,
          divisor.vertexAttributeInstanceRateDivisor, vertexAttributeInstanceRateZeroDivisor),
    SLICE(VertexInputDynamicStateFeaturesEXT, VERTEX_INPUT_DYNAMIC_STATE_FEATURES_EXT,
          dynamic_vertex_input.vertexInputDynamicState, vertexInputDynamicState),
    SLICE(CustomBorderColorFeaturesEXT, CUSTOM_BORDER_COLOR_FEATURES_EXT,
          custom_border_color.customBorderColors, customBorderColorWithoutFormat),
    SLICE(BorderColorSwizzleFeaturesEXT, BORDER_COLOR_SWIZZLE_FEATURES_EXT,
          border_color_swizzle.borderColorSwizzle, borderColorSwizzleFromImage),
    SLICE(Robustness2FeaturesEXT, ROBUSTNESS_2_FEATURES_EXT, robustness2.robustBufferAccess2, nullDescriptor),
    SLICE(PipelineExecutablePropertiesFeaturesKHR, PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
          executables.pipelineExecutableInfo, pipelineExecutableInfo),
    SLICE(TexelBufferAlignmentFeaturesEXT, TEXEL_BUFFER_ALIGNMENT_FEATURES_EXT,
          texel_buffer_alignment.texelBufferAlignment, texelBufferAlignment),
    SLICE(ShaderSubgroupUniformControlFlowFeaturesKHR, SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_FEATURES_KHR,
          uniform_control_flow.shaderSubgroupUniformControlFlow, shaderSubgroupUniformControlFlow),
    SLICE(WorkgroupMemoryExplicitLayoutFeaturesKHR, WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR,
          workgroup_layout.workgroupMemoryExplicitLayout, workgroupMemoryExplicitLayout16BitAccess),
};

static bool enable_slice(const driver_slice *slice, const VkBool32 *wanted, driver_features *enabled,
                         tw_error *error)
{
    const VkBool32 *has = (const void *)((const char *)&supported + slice->offset);
    VkBool32 *flags = (void *)((char *)enabled + slice->offset);
    for (size_t i = 0; wanted && i < slice->size / sizeof *wanted; i++) {
        if (wanted[i] && !has[i])
            return error_set(error, "feature number %zu of %s is not supported", i + 1, slice->name);
        flags[i] |= wanted[i];
    }
    return true;
}

/* The flags of the slice's struct in a chain, or NULL. */
static const VkBool32 *find_flags(const void *chain, const driver_slice *slice)
{
    const VkBaseInStructure *link = driver_find_in_chain(chain, slice->type);
    return link ? (const void *)(link + 1) : NULL;
}

bool driver_enable_features(const VkDeviceCreateInfo *info, driver_features *enabled, tw_error *error)
{
    *enabled = (driver_features){0};
    for (const driver_slice *slice = slices; slice < slices + COUNT_OF(slices); slice++) {
        if (!enable_slice(slice, find_flags(info->pNext, slice), enabled, error))
            return false;
    }
    const VkBool32 *core = find_flags(info->pNext, &core_slice);
    return enable_slice(&core_slice, core ? core : (const void *)info->pEnabledFeatures, enabled, error);
}

void driver_GetPhysicalDeviceFeatures(VkPhysicalDevice physical, VkPhysicalDeviceFeatures *out)
{
    *out = supported.core;
}

void driver_GetPhysicalDeviceFeatures2(VkPhysicalDevice physical, VkPhysicalDeviceFeatures2 *out)
{
    out->features = supported.core;
    driver_answer_chain(out->pNext, &supported, slices, COUNT_OF(slices));
}
