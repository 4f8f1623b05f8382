// Packs the odd words of each workgroup, in order, with ballots and shared memory.
#version 450
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 192) in;
layout(binding = 0) readonly buffer Input { uint source[]; };
layout(binding = 1) buffer Output { uint result[]; };

shared uint counts[48];

void main()
{
    uint x = source[gl_GlobalInvocationID.x];
    uvec4 odd = subgroupBallot(x % 2u == 1u);
    if (subgroupElect())
        counts[gl_SubgroupID] = subgroupBallotBitCount(odd);
    barrier();
    uint at = gl_WorkGroupID.x * 192u + subgroupBallotExclusiveBitCount(odd);
    for (uint i = 0u; i < gl_SubgroupID; i++)
        at += counts[i];
    if (x % 2u == 1u)
        result[at] = x;
}
