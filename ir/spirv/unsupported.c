/* The instructions that shaders use and the IR has no op for, so that an error can name them. */
#include "ir/spirv/reader.h"

#define LACKS(op, feature) SPIRV_OP(op, SPIRV_ANYWHERE, .text = (feature))
#define ATOMIC(op) LACKS(op, "atomics")
#define BARRIER(op) LACKS(op, "barriers")
#define SUBGROUP(op) LACKS(op, "subgroup operations")
#define STORAGE_IMAGE(op) LACKS(op, "storage images, texel buffers and input attachments")
#define DEPTH_COMPARE(op) LACKS(op, "depth comparison")
#define SPARSE(op) LACKS(op, "sparse images")
#define POINTER(op) LACKS(op, "variable pointers and buffer addresses")

/* clang-format off */
const spirv_op spirv_unsupported_ops[] = {
    ATOMIC(AtomicLoad), ATOMIC(AtomicStore), ATOMIC(AtomicExchange), ATOMIC(AtomicCompareExchange),
    ATOMIC(AtomicIIncrement), ATOMIC(AtomicIDecrement), ATOMIC(AtomicIAdd), ATOMIC(AtomicISub),
    ATOMIC(AtomicSMin), ATOMIC(AtomicUMin), ATOMIC(AtomicSMax), ATOMIC(AtomicUMax), ATOMIC(AtomicAnd),
    ATOMIC(AtomicOr), ATOMIC(AtomicXor), ATOMIC(AtomicFAddEXT), ATOMIC(AtomicFMinEXT), ATOMIC(AtomicFMaxEXT),
    ATOMIC(ImageTexelPointer),

    BARRIER(ControlBarrier), BARRIER(MemoryBarrier),

    SUBGROUP(GroupNonUniformElect), SUBGROUP(GroupNonUniformAll), SUBGROUP(GroupNonUniformAny),
    SUBGROUP(GroupNonUniformAllEqual), SUBGROUP(GroupNonUniformBroadcast),
    SUBGROUP(GroupNonUniformBroadcastFirst), SUBGROUP(GroupNonUniformBallot),
    SUBGROUP(GroupNonUniformInverseBallot), SUBGROUP(GroupNonUniformBallotBitExtract),
    SUBGROUP(GroupNonUniformBallotBitCount), SUBGROUP(GroupNonUniformBallotFindLSB),
    SUBGROUP(GroupNonUniformBallotFindMSB), SUBGROUP(GroupNonUniformShuffle),
    SUBGROUP(GroupNonUniformShuffleXor), SUBGROUP(GroupNonUniformShuffleUp),
    SUBGROUP(GroupNonUniformShuffleDown), SUBGROUP(GroupNonUniformIAdd), SUBGROUP(GroupNonUniformFAdd),
    SUBGROUP(GroupNonUniformIMul), SUBGROUP(GroupNonUniformFMul), SUBGROUP(GroupNonUniformSMin),
    SUBGROUP(GroupNonUniformUMin), SUBGROUP(GroupNonUniformFMin), SUBGROUP(GroupNonUniformSMax),
    SUBGROUP(GroupNonUniformUMax), SUBGROUP(GroupNonUniformFMax), SUBGROUP(GroupNonUniformBitwiseAnd),
    SUBGROUP(GroupNonUniformBitwiseOr), SUBGROUP(GroupNonUniformBitwiseXor),
    SUBGROUP(GroupNonUniformLogicalAnd), SUBGROUP(GroupNonUniformLogicalOr),
    SUBGROUP(GroupNonUniformLogicalXor), SUBGROUP(GroupNonUniformQuadBroadcast),
    SUBGROUP(GroupNonUniformQuadSwap), SUBGROUP(SubgroupBallotKHR), SUBGROUP(SubgroupFirstInvocationKHR),
    SUBGROUP(SubgroupReadInvocationKHR), SUBGROUP(SubgroupAllKHR), SUBGROUP(SubgroupAnyKHR),
    SUBGROUP(SubgroupAllEqualKHR),

    STORAGE_IMAGE(ImageRead), STORAGE_IMAGE(ImageWrite), STORAGE_IMAGE(ImageQuerySize),

    DEPTH_COMPARE(ImageSampleDrefImplicitLod), DEPTH_COMPARE(ImageSampleDrefExplicitLod),
    DEPTH_COMPARE(ImageSampleProjDrefImplicitLod), DEPTH_COMPARE(ImageSampleProjDrefExplicitLod),
    DEPTH_COMPARE(ImageDrefGather),

    SPARSE(ImageSparseSampleImplicitLod), SPARSE(ImageSparseSampleExplicitLod), SPARSE(ImageSparseFetch),
    SPARSE(ImageSparseGather), SPARSE(ImageSparseRead),

    POINTER(TypeForwardPointer), POINTER(PtrAccessChain), POINTER(PtrEqual), POINTER(PtrNotEqual),
    POINTER(PtrDiff), POINTER(ConvertUToPtr), POINTER(ConvertPtrToU),

    LACKS(ImageGather, "gathers"),
    LACKS(ImageQueryLod, "level-of-detail queries"),
    LACKS(ImageQuerySamples, "multisampled images"),
    LACKS(TypeAccelerationStructureKHR, "ray tracing"),
    LACKS(TypeRayQueryKHR, "ray tracing"),
    {0},
};
/* clang-format on */

const spirv_op spirv_glsl_unsupported_ops[] = {
    SPIRV_GLSL_OP(InterpolateAtCentroid, .text = "interpolation functions"),
    SPIRV_GLSL_OP(InterpolateAtSample, .text = "interpolation functions"),
    SPIRV_GLSL_OP(InterpolateAtOffset, .text = "interpolation functions"),
    {0},
};
