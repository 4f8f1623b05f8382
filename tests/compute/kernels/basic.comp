// The subgroup's built-ins, in a workgroup whose last subgroup is not full.
#version 450
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 150) in;
layout(binding = 0) readonly buffer Input { uint source[]; };
layout(binding = 1) buffer Output { uint result[]; };

uint fold(uvec4 mask) { return mask.x + 3u * mask.y + 5u * mask.z + 7u * mask.w; }

void main()
{
    uint at = gl_GlobalInvocationID.x * 16u;
    result[at++] = gl_SubgroupSize;
    result[at++] = gl_SubgroupInvocationID;
    result[at++] = gl_SubgroupID;
    result[at++] = gl_NumSubgroups;
    result[at++] = fold(gl_SubgroupEqMask);
    result[at++] = fold(gl_SubgroupLtMask);
    result[at++] = fold(gl_SubgroupLeMask);
    result[at++] = fold(gl_SubgroupGtMask);
    result[at++] = fold(gl_SubgroupGeMask);
    result[at++] = fold(subgroupBallot(true));
}
