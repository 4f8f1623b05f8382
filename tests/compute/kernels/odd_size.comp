// The ids of a 5 x 3 x 7 workgroup, reversed through shared variables of several types.
#version 450
layout(local_size_x = 5, local_size_y = 3, local_size_z = 7) in;
layout(binding = 0) readonly buffer Input { uint source[]; };
layout(binding = 1) buffer Output { uint result[]; };

struct entry {
    bool is_odd;
    uvec3 id;
    double half_index;
};
shared entry entries[105];

void main()
{
    uint i = gl_LocalInvocationIndex, at = (gl_WorkGroupID.x * 105u + i) * 4u;
    entries[i] = entry(i % 2u == 1u, gl_GlobalInvocationID, double(i) / 2.0);
    barrier();
    entry other = entries[104u - i];
    for (uint axis = 0u; axis < 3u; axis++)
        result[at + axis] = other.id[axis];
    result[at + 3u] = uint(other.half_index * 4.0) + uint(other.is_odd);
}
