// Subgroup operations in the block that leaves a loop, which see only the lanes that leave together.
#version 450
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 96) in;
layout(binding = 0) readonly buffer Input { uint source[]; };
layout(binding = 1) buffer Output { uint result[]; };

void main()
{
    uint id = gl_GlobalInvocationID.x, key = source[id] % 5u;
    for (uint turn = 0u;; turn++) {
        if (subgroupBroadcastFirst(key) == key) {
            result[2u * id] = subgroupAdd(1u) + 256u * turn;
            result[2u * id + 1u] = subgroupExclusiveAdd(id);
            break;
        }
    }
}
