// A loop whose length differs in every lane.
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Input { uint source[]; };
layout(binding = 1) buffer Output { uint result[]; };

void main()
{
    uint id = gl_GlobalInvocationID.x, n = source[id] % 1000u + 1u, steps = 0u;
    for (; n != 1u; steps++)
        n = n % 2u == 0u ? n / 2u : 3u * n + 1u;
    result[id] = steps;
}
