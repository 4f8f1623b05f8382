// A local array that stays in memory.
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Input { uint source[]; };
layout(binding = 1) buffer Output { uint result[]; };

void main()
{
    uint id = gl_GlobalInvocationID.x, items[24];
    for (uint i = 0u; i < 24u; i++) {
        uint x = source[id + 7u * i], j = i;
        for (; j > 0u && items[j - 1u] > x; j--)
            items[j] = items[j - 1u];
        items[j] = x;
    }
    for (uint i = 0u; i < 8u; i++)
        result[id * 8u + i] = items[3u * i];
}
