// Atomics in shared memory, which starts as zeros, and then in a buffer.
#version 450
layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Input { uint source[]; };
layout(binding = 1) buffer Output { uint result[]; };

shared uint bins[64];

void main()
{
    for (uint i = 0u; i < 4u; i++)
        atomicAdd(bins[source[gl_GlobalInvocationID.x * 4u + i] >> 26], 1u);
    barrier();
    if (gl_LocalInvocationIndex < 64u)
        atomicAdd(result[gl_LocalInvocationIndex], bins[gl_LocalInvocationIndex]);
}
