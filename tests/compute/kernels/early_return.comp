// Invocations that end before a barrier, which the others must not wait for.
#version 450
layout(local_size_x = 150) in;
layout(binding = 0) readonly buffer Input { uint source[]; };
layout(binding = 1) buffer Output { uint result[]; };

shared uint count;

void main()
{
    uint x = source[gl_GlobalInvocationID.x];
    if (x % 3u == 0u || gl_LocalInvocationIndex < 40u)
        return;
    atomicAdd(count, 1u);
    barrier();
    result[gl_GlobalInvocationID.x] = x + count;
}
