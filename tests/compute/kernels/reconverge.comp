// Which lanes are active in a divergent loop and a switch, and after each.
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 150) in;
layout(binding = 0) readonly buffer Input { uint source[]; };
layout(binding = 1) buffer Output { uint result[]; };

void main()
{
    uint x = source[gl_GlobalInvocationID.x], at = gl_GlobalInvocationID.x * 16u;
    for (uint i = 0u; i < x % 5u; i++) {
        if ((x >> (8u + i) & 1u) != 0u)
            continue;
        result[at + i] = subgroupAdd(1u);
    }
    result[at + 4u] = subgroupAdd(1u);
    switch (x % 3u) {
    case 0u:
        result[at + 5u] = subgroupAdd(1u);
        break;
    case 1u:
        return;
    }
    result[at + 6u] = subgroupAdd(1u);
}
