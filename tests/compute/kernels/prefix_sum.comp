// A workgroup's prefix sums, from its subgroups' scans and totals.
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 150) in;
layout(binding = 0) readonly buffer Input { uint source[]; };
layout(binding = 1) buffer Output { uint result[]; };

shared uint totals[38];

void main()
{
    uint x = source[gl_GlobalInvocationID.x];
    uint sum = subgroupInclusiveAdd(x), total = subgroupAdd(x);
    if (subgroupElect())
        totals[gl_SubgroupID] = total;
    barrier();
    for (uint i = 0u; i < gl_SubgroupID; i++)
        sum += totals[i];
    result[gl_GlobalInvocationID.x] = sum;
}
