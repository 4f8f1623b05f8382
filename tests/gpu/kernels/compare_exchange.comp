// A maximum built from a loop of compare-and-swap.
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Input { uint source[]; };
layout(binding = 1) buffer Output { uint result[]; };

void main()
{
    uint x = source[gl_GlobalInvocationID.x], slot = x % 8u, seen = 0u;
    while (seen < x) {
        uint before = atomicCompSwap(result[slot], seen, x);
        if (before == seen)
            break;
        seen = before;
    }
}
