// Broadcasts, shuffles and quad operations under divergence. Some of them read inactive lanes.
#version 450
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_quad : require
layout(local_size_x = 150) in;
layout(binding = 0) readonly buffer Input { uint source[]; };
layout(binding = 1) buffer Output { uint result[]; };

void main()
{
    uint x = source[gl_GlobalInvocationID.x], at = gl_GlobalInvocationID.x * 16u;
    if (x % 3u == 0u)
        return;
    result[at++] = subgroupBroadcastFirst(x);
    result[at++] = subgroupBroadcast(x, 2u);
    result[at++] = subgroupShuffle(x, (x >> 8) % gl_SubgroupSize);
    result[at++] = subgroupShuffleXor(x, gl_SubgroupSize / 2u + 1u);
    result[at++] = subgroupShuffleUp(x, 3u);
    result[at++] = subgroupShuffleDown(x, source[0] % 4u);
    result[at++] = subgroupQuadBroadcast(x, 3u);
    result[at++] = subgroupQuadSwapHorizontal(x);
    result[at++] = subgroupQuadSwapVertical(x);
    result[at++] = subgroupQuadSwapDiagonal(x);
    result[at++] = uint(subgroupShuffleXor((x & 16u) != 0u, 1u));
    result[at++] = uint(subgroupShuffleXor(double(x), 2u));
}
