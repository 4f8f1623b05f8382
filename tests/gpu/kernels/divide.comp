// Integer division, by zero and by -1 too.
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Input { uint source[]; };
layout(binding = 1) buffer Output { uint result[]; };

void main()
{
    uint id = gl_GlobalInvocationID.x, at = id * 8u, x = source[id], y = source[id + 500u] >> (id % 32u);
    if (id % 7u == 0u)
        y = id % 2u == 0u ? 0u : ~0u;
    result[at++] = x / y;
    result[at++] = x % y;
    result[at++] = uint(int(x) / int(y));
    result[at++] = uint(int(x) % int(y));
    result[at++] = x / 7u + uint(int(x) / -12);
    result[at++] = source[gl_WorkGroupID.x] / (source[3] >> 20);
}
