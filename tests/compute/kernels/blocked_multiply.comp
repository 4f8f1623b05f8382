// A 32 x 32 product for each workgroup, with 4 x 4 of it in each invocation's registers.
#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) readonly buffer Input { uint source[]; };
layout(binding = 1) buffer Output { uint result[]; };

shared uint left[32][8], right[8][32];

void main()
{
    uvec2 corner = gl_LocalInvocationID.xy * 4u;
    uint first = gl_WorkGroupID.x * 1024u, sums[16];
    for (int i = 0; i < 16; i++)
        sums[i] = 0u;
    uint from = first + gl_LocalInvocationIndex;
    for (uint tile = 0u; tile < 32u; tile += 8u, from += 256u) {
        for (uint i = gl_LocalInvocationIndex; i < 256u; i += 64u) {
            left[i / 8u][i % 8u] = source[first + i / 8u * 32u + tile + i % 8u];
            right[i / 32u][i % 32u] = source[1024u + from + i - gl_LocalInvocationIndex];
        }
        barrier();
        for (uint k = 0u; k < 8u; k++) {
            for (uint i = 0u; i < 16u; i++)
                sums[i] += left[corner.y + i / 4u][k] * right[k][corner.x + i % 4u];
        }
        barrier();
    }
    for (uint i = 0u; i < 16u; i++)
        result[first + (corner.y + i / 4u) * 32u + corner.x + i % 4u] = sums[i];
}
