#version 450
// Two workgroups, on a buffer of 18 words. A line says what must be found on it, and how often.
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 10) in;
layout(binding = 0) buffer Numbers { uint numbers[]; };
shared uint partial[10];

void main()
{
    uint index = gl_LocalInvocationIndex, first, unset;
    if (subgroupElect())
        first = 3u;
    partial[index] = 100u / index;                     // division_by_zero 2
    partial[index] += subgroupBroadcastFirst(first);
    barrier();
    uint next = partial[index + 1u];                   // out_of_bounds 2
    if (index < 3u)
        next += unset;                                 // uninitialised 6
    numbers[gl_GlobalInvocationID.x] += next;          // out_of_bounds 2
}
