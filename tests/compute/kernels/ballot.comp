// Votes and ballots under divergence.
#version 450
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 150) in;
layout(binding = 0) readonly buffer Input { uint source[]; };
layout(binding = 1) buffer Output { uint result[]; };

void main()
{
    uint x = source[gl_GlobalInvocationID.x], at = gl_GlobalInvocationID.x * 16u;
    if (x % 3u == 0u)
        return;
    uvec4 mask = subgroupBallot((x & 16u) != 0u);
    for (int i = 0; i < 4; i++)
        result[at++] = mask[i];
    result[at++] = uint(subgroupElect());
    result[at++] = uint(subgroupAll(x % 29u != 0u));
    result[at++] = uint(subgroupAny(x % 29u == 0u));
    result[at++] = uint(subgroupAllEqual(vec2(x % 29u == 0u, 1)));
    result[at++] = uint(subgroupInverseBallot(mask));
    result[at++] = uint(subgroupBallotBitExtract(mask, x % gl_SubgroupSize));
    result[at++] = subgroupBallotBitCount(mask);
    result[at++] = subgroupBallotInclusiveBitCount(mask);
    result[at++] = subgroupBallotExclusiveBitCount(mask);
    result[at++] = subgroupBallotFindLSB(mask);
    result[at++] = subgroupBallotFindMSB(mask);
}
