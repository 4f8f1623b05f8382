// Lanes hand values on through shared memory, with only a subgroup's barrier.
#version 450
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 128) in;
layout(binding = 0) readonly buffer Input { uint source[]; };
layout(binding = 1) buffer Output { uint result[]; };

shared uint slots[128];

void main()
{
    uint i = gl_LocalInvocationIndex, x = source[gl_GlobalInvocationID.x];
    for (uint step = 1u; step < 32u; step *= 2u) {
        slots[i] = x;
        subgroupBarrier();
        x = x * 3u + slots[i ^ step];
        subgroupBarrier();
    }
    result[gl_GlobalInvocationID.x] = x;
}
