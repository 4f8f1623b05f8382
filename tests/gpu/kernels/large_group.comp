// The largest workgroup, whose waves add doubles.
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 1024) in;
layout(binding = 0) readonly buffer Input { uint source[]; };
layout(binding = 1) buffer Output { uint result[]; };

shared double sums[256];

void main()
{
    double sum = subgroupAdd(double(source[gl_GlobalInvocationID.x]) * 0.001lf);
    if (subgroupElect())
        sums[gl_SubgroupID] = sum;
    barrier();
    if (gl_LocalInvocationIndex == 1023u) {
        for (uint i = 0u; i + 1u < gl_NumSubgroups; i++)
            sum += sums[i];
        result[gl_WorkGroupID.x] = unpackDouble2x32(sum).x;
    }
}
