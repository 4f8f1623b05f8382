// Indices that step evenly but for their edges: clamped, wrapped, divided, masked, and past the buffer's end.
#version 450
layout(local_size_x = 16, local_size_y = 4) in;
layout(binding = 0) readonly buffer Input { uint source[]; };
layout(binding = 0) readonly buffer Pairs { uvec2 pairs[]; };
layout(binding = 1) buffer Output { uint result[]; };

shared uint tile[200];

void main()
{
    int own = int(gl_LocalInvocationIndex), id = int(gl_WorkGroupID.x) * 64 + own;
    int row = int(gl_NumWorkGroups.x) * 23;
    for (int i = own; i < 200; i += 64)
        tile[i] = source[i / 20 * 32 + i % 20];
    barrier();
    if (own % 3 == 1)
        tile[own + 5] = uint(id);
    barrier();

    uint sum = 0u;
    for (int k = -2; k <= 2; k++)
        sum = sum * 3u + source[clamp(id + k, 1, 170)] + tile[own + 2 + k];
    for (int k = 0; k < 40; k++)
        sum = sum * 3u + tile[k * 5 + int(gl_LocalInvocationID.x)] + tile[k + int(gl_LocalInvocationID.y)];
    sum = sum * 3u + source[(id - 70) / row + 1] + source[id % row] + source[(id + 3) & 255];
    sum = sum * 3u + source[((id - 100) >> 3) + 13] + source[uint(id - 9) % 1000u];
    sum = sum * 3u + source[(int(gl_LocalInvocationID.y) * row + int(gl_LocalInvocationID.x)) & 15];
    sum = sum * 3u + source[8100 + id] + source[id - 5] + pairs[4000 + id].y;
    sum = sum * 3u + source[(source[id] & 31u) != 0u ? id : 7];
    for (int k = 0; k < 4; k++)
        sum = sum * 3u + tile[(own & 31) * 4 + k];
    sum = sum * 3u + tile[(own + 16) & 15] + tile[(own + 4) & 15] + tile[own & 3];
    sum = sum * 3u + tile[uint(own + 32) % 48u] + tile[uint(own * 2) % 32u] + tile[(own + 16) & 31];
    result[id] = sum;
    result[8100 + id] = uint(id);
}
