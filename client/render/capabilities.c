/* What a device must have for each SPIR-V capability, after the "Vulkan Environment for SPIR-V" appendix of
 * the specification. A capability that is in no row belongs to a stage or a resource that no scene has. */
#include "client/glsl/reflect.h"
#include "client/render/features.h"

/* A capability needs all of its rows. */
typedef struct requirement {
    SpvCapability capability;
    VkSubgroupFeatureFlags subgroup_operation;
    size_t feature; /* the offset of a VkBool32 in device_features, or 0 */
    const char *name;
} requirement;

/* clang-format off */
/* Every device has it, or the shader also names a SPIR-V extension that stands for it. */
#define FREE(capability) {SpvCapability##capability, 0, 0, NULL}
#define FEATURE(capability, group, name) {SpvCapability##capability, 0, offsetof(device_features, group.name), #name}
#define CORE(capability, name) FEATURE(capability, core.features, name)
#define SUBGROUP(capability, name) \
    {SpvCapability##capability, VK_SUBGROUP_FEATURE_##name##_BIT, 0, "VK_SUBGROUP_FEATURE_" #name "_BIT"}
static const requirement requirements[] = {
    FREE(Matrix), FREE(Shader), FREE(InputAttachment), FREE(Sampled1D), FREE(Image1D), FREE(SampledBuffer),
    FREE(ImageBuffer), FREE(ImageQuery), FREE(DerivativeControl), FREE(StorageImageExtendedFormats),
    FREE(DeviceGroup), FREE(ShaderClockKHR), FREE(StencilExportEXT), FREE(SubgroupBallotKHR), FREE(SubgroupVoteKHR),
    FREE(ShaderViewportIndexLayerEXT), FREE(SampleMaskPostDepthCoverage), FREE(ShaderNonUniform),

    CORE(Geometry, geometryShader), /* also for gl_PrimitiveID and gl_Layer */
    CORE(Tessellation, tessellationShader),
    CORE(GeometryPointSize, shaderTessellationAndGeometryPointSize),
    CORE(TessellationPointSize, shaderTessellationAndGeometryPointSize),
    FEATURE(TransformFeedback, feedback, transformFeedback),
    CORE(Float64, shaderFloat64),
    CORE(Int64, shaderInt64),
    CORE(Int16, shaderInt16),
    CORE(ClipDistance, shaderClipDistance),
    CORE(CullDistance, shaderCullDistance),
    CORE(SampleRateShading, sampleRateShading),
    CORE(InterpolationFunction, sampleRateShading),
    CORE(ImageGatherExtended, shaderImageGatherExtended),
    CORE(MinLod, shaderResourceMinLod),
    CORE(SparseResidency, shaderResourceResidency),
    CORE(MultiViewport, multiViewport),
    CORE(ImageCubeArray, imageCubeArray),
    CORE(SampledCubeArray, imageCubeArray),
    CORE(ImageMSArray, shaderStorageImageMultisample),
    CORE(StorageImageMultisample, shaderStorageImageMultisample),
    CORE(StorageImageReadWithoutFormat, shaderStorageImageReadWithoutFormat),
    CORE(StorageImageWriteWithoutFormat, shaderStorageImageWriteWithoutFormat),
    CORE(UniformBufferArrayDynamicIndexing, shaderUniformBufferArrayDynamicIndexing),
    CORE(SampledImageArrayDynamicIndexing, shaderSampledImageArrayDynamicIndexing),

    FEATURE(InterpolationFunction, portability, shaderSampleRateInterpolationFunctions),
    FEATURE(Float16, small_types, shaderFloat16),
    FEATURE(Int8, small_types, shaderInt8),
    FEATURE(StorageBuffer16BitAccess, storage16, storageBuffer16BitAccess),
    FEATURE(UniformAndStorageBuffer16BitAccess, storage16, uniformAndStorageBuffer16BitAccess),
    FEATURE(StoragePushConstant16, storage16, storagePushConstant16),
    FEATURE(StorageInputOutput16, storage16, storageInputOutput16),
    FEATURE(StorageBuffer8BitAccess, storage8, storageBuffer8BitAccess),
    FEATURE(UniformAndStorageBuffer8BitAccess, storage8, uniformAndStorageBuffer8BitAccess),
    FEATURE(StoragePushConstant8, storage8, storagePushConstant8),
    FEATURE(DrawParameters, draw_parameters, shaderDrawParameters),
    FEATURE(MultiView, multiview, multiview),
    FEATURE(RuntimeDescriptorArray, indexing, runtimeDescriptorArray),
    FEATURE(SampledImageArrayNonUniformIndexing, indexing, shaderSampledImageArrayNonUniformIndexing),
    FEATURE(UniformBufferArrayNonUniformIndexing, indexing, shaderUniformBufferArrayNonUniformIndexing),
    FEATURE(PhysicalStorageBufferAddresses, addresses, bufferDeviceAddress),
    FEATURE(VulkanMemoryModel, memory_model, vulkanMemoryModel),
    FEATURE(VulkanMemoryModelDeviceScope, memory_model, vulkanMemoryModelDeviceScope),
    FEATURE(DemoteToHelperInvocation, demote, shaderDemoteToHelperInvocation),
    FEATURE(DotProduct, dot_product, shaderIntegerDotProduct),
    FEATURE(DotProductInputAll, dot_product, shaderIntegerDotProduct),
    FEATURE(DotProductInput4x8Bit, dot_product, shaderIntegerDotProduct),
    FEATURE(DotProductInput4x8BitPacked, dot_product, shaderIntegerDotProduct),
    FEATURE(FragmentShaderPixelInterlockEXT, interlock, fragmentShaderPixelInterlock),
    FEATURE(FragmentShaderSampleInterlockEXT, interlock, fragmentShaderSampleInterlock),
    FEATURE(FragmentBarycentricKHR, barycentric, fragmentShaderBarycentric),

    SUBGROUP(GroupNonUniform, BASIC),
    SUBGROUP(GroupNonUniformVote, VOTE),
    SUBGROUP(GroupNonUniformArithmetic, ARITHMETIC),
    SUBGROUP(GroupNonUniformBallot, BALLOT),
    SUBGROUP(GroupNonUniformShuffle, SHUFFLE),
    SUBGROUP(GroupNonUniformShuffleRelative, SHUFFLE_RELATIVE),
    SUBGROUP(GroupNonUniformClustered, CLUSTERED),
    SUBGROUP(GroupNonUniformQuad, QUAD),
};
/* clang-format on */

static bool is_met(const device_features *f, const requirement *r, VkShaderStageFlagBits stage,
                   tw_error *error)
{
    if (r->feature)
        return *(const VkBool32 *)((const char *)f + r->feature) ||
               error_set(error, "the feature %s", r->name);
    if (!r->subgroup_operation)
        return true;
    if (!(f->subgroups.supportedStages & stage))
        return error_set(error, "subgroup operations in that stage");
    if (!(f->subgroups.supportedOperations & r->subgroup_operation))
        return error_set(error, "the subgroup operations of %s", r->name);
    return r->subgroup_operation != VK_SUBGROUP_FEATURE_QUAD_BIT || stage >= VK_SHADER_STAGE_FRAGMENT_BIT ||
           f->subgroups.quadOperationsInAllStages || error_set(error, "quadOperationsInAllStages");
}

static bool allow_capability(const device_features *f, SpvCapability capability, VkShaderStageFlagBits stage,
                             uint32_t *unknown, tw_error *error)
{
    bool is_known = false;
    for (const requirement *r = requirements; r < requirements + COUNT_OF(requirements); r++) {
        is_known |= r->capability == capability;
        if (r->capability == capability && !is_met(f, r, stage, error))
            return false;
    }
    if (!is_known)
        *unknown = capability;
    return true;
}

static bool allow_extension(const device_features *f, const char *name, tw_error *error)
{
    const char *needed = features_extension_for(name);
    return (needed && features_have_extension(f, needed)) ||
           error_set(error, "the extension %s", needed ? needed : name);
}

bool features_allow(const device_features *f, const glsl_spirv *spirv, VkShaderStageFlagBits stage,
                    tw_error *error)
{
    enum {
        SPIRV_1_0 = 0x10000
    };
    if (spirv->words[GLSL_VERSION_WORD] > SPIRV_1_0 && f->version < VK_API_VERSION_1_1)
        return error_set(error, "Vulkan 1.1, for subgroup operations");
    /* The number of an unknown capability says less than the name of the extension that comes with it. */
    uint32_t unknown = 0;
    glsl_foreach_instruction (in, spirv) {
        if (glsl_op_of(in) == SpvOpCapability && !allow_capability(f, in[1], stage, &unknown, error))
            return false;
        if (glsl_op_of(in) == SpvOpExtension && !allow_extension(f, (const char *)&in[1], error))
            return false;
    }
    return !unknown || error_set(error, "SPIR-V capability %u", unknown);
}
