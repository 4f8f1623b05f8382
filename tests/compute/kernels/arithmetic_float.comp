// Reductions and scans of floats under divergence, whose rounding shows their order.
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_clustered : require
layout(local_size_x = 150) in;
layout(binding = 0) readonly buffer Input { uint source[]; };
layout(binding = 1) buffer Output { uint result[]; };

void main()
{
    uint x = source[gl_GlobalInvocationID.x], at = gl_GlobalInvocationID.x * 16u;
    if (x % 3u == 0u)
        return;
    float f = uintBitsToFloat(0x3f000000u | (x & 0x80ffffffu));
    result[at++] = floatBitsToUint(subgroupAdd(f));
    result[at++] = floatBitsToUint(subgroupInclusiveAdd(f));
    result[at++] = floatBitsToUint(subgroupExclusiveAdd(f));
    result[at++] = floatBitsToUint(subgroupClusteredAdd(f, 4u));
    result[at++] = floatBitsToUint(subgroupExclusiveMul(f));
    result[at++] = floatBitsToUint(subgroupExclusiveMin(f));
    result[at++] = floatBitsToUint(subgroupMax(f));
    result[at++] = uint(subgroupAdd(double(x >> 8)));
}
