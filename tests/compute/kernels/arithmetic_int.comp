// Reductions and scans of integers and bools, under divergence.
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
    result[at++] = subgroupAdd(x);
    result[at++] = subgroupInclusiveAdd(x);
    result[at++] = subgroupExclusiveAdd(x);
    result[at++] = subgroupClusteredAdd(x, 4u);
    result[at++] = subgroupExclusiveMul(x | 1u);
    result[at++] = subgroupExclusiveMin(x);
    result[at++] = subgroupClusteredMax(x, 2u);
    result[at++] = uint(subgroupExclusiveMin(int(x)));
    result[at++] = uint(subgroupExclusiveMax(int(x)));
    result[at++] = subgroupExclusiveAnd(x);
    result[at++] = subgroupInclusiveOr(x);
    result[at++] = subgroupClusteredXor(x, 32u);
    result[at++] = uint(subgroupExclusiveAnd(x % 29u != 0u));
    result[at++] = uint(subgroupXor((x & 16u) != 0u));
}
