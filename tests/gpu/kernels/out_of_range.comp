// Accesses past the end of a buffer read zeros and are dropped.
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Input { uint source[]; };
layout(binding = 1) buffer Output { uint result[]; };

void main()
{
    uint id = gl_GlobalInvocationID.x, count = uint(source.length());
    result[id] = source[count - 32u + id] + source[source[id] >> 3] + count;
    result[uint(result.length()) - 32u + id] = id;
    result[256u + id] = atomicAdd(result[count + id], 5u) + 1u;
}
