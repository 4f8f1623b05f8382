/* The instructions that shaders use and the IR has no op for, so that an error can name them. */
#include "ir/spirv/reader.h"

#define LACKS(op, feature) SPIRV_OP(op, SPIRV_ANYWHERE, .text = (feature))
#define SPARSE(op) LACKS(op, "sparse images")

/* clang-format off */
const spirv_op spirv_unsupported_ops[] = {
    SPARSE(ImageSparseSampleImplicitLod), SPARSE(ImageSparseSampleExplicitLod), SPARSE(ImageSparseFetch),
    SPARSE(ImageSparseGather), SPARSE(ImageSparseRead),

    LACKS(TypeAccelerationStructureKHR, "ray tracing"),
    LACKS(TypeRayQueryKHR, "ray tracing"),
    {0},
};
/* clang-format on */
