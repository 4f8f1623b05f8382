#include "demo/workloads/common.glsl"
#include "demo/workloads/sizes.h"

const uint N = WORKLOAD_MATRIX_SIDE;

layout(std430, binding = BINDING_STORAGE) ACCESS buffer matrices {
    float left[N * N], right[N * N], product[N * N];
};
