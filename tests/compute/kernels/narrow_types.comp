// Subgroup operations on 8-bit and 16-bit types, under divergence.
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_subgroup_extended_types_int8 : require
#extension GL_EXT_shader_subgroup_extended_types_int16 : require
#extension GL_EXT_shader_subgroup_extended_types_float16 : require
layout(local_size_x = 150) in;
layout(binding = 0) readonly buffer Input { uint source[]; };
layout(binding = 1) buffer Output { int result[]; };

void main()
{
    uint x = source[gl_GlobalInvocationID.x], at = gl_GlobalInvocationID.x * 16u;
    if (x % 3u == 0u)
        return;
    result[at++] = int(subgroupExclusiveAdd(int8_t(x)));
    result[at++] = int(subgroupExclusiveMul(uint16_t(x | 1u)));
    result[at++] = int(subgroupExclusiveMin(int8_t(x)));
    result[at++] = int(subgroupExclusiveMax(int16_t(x)));
    result[at++] = int(subgroupExclusiveAdd(float16_t(x & 7u)));
    result[at++] = int(subgroupBroadcastFirst(float16_t(x & 255u)));
}
