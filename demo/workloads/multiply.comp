#version 450
// Each workgroup makes one tile of the product, from tiles of the factors that it stages in shared memory.
#define ACCESS restrict
#include "demo/workloads/matrices.glsl"

const uint TILE = WORKLOAD_MATRIX_TILE;
layout(local_size_x = WORKLOAD_MATRIX_TILE, local_size_y = WORKLOAD_MATRIX_TILE) in;

shared float left_tile[TILE][TILE], right_tile[TILE][TILE];

void main()
{
    uvec2 local = gl_LocalInvocationID.xy, global = gl_GlobalInvocationID.xy;
    float sum = 0.0;
    for (uint first = 0; first < N; first += TILE) {
        left_tile[local.y][local.x] = left[global.y * N + first + local.x];
        right_tile[local.y][local.x] = right[(first + local.y) * N + global.x];
        barrier();
        for (uint k = 0; k < TILE; k++)
            sum += left_tile[local.y][k] * right_tile[k][local.x];
        barrier();
    }
    product[global.y * N + global.x] = sum * cos(time);
}
