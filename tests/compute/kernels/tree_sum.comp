// A workgroup's sum in shared memory, with a barrier in a loop.
#version 450
layout(local_size_x = 128) in;
layout(binding = 0) readonly buffer Input { uint source[]; };
layout(binding = 1) buffer Output { uint result[]; };

shared uint partial[128];

void main()
{
    uint i = gl_LocalInvocationIndex;
    partial[i] += source[gl_GlobalInvocationID.x];
    for (uint stride = 64u; stride > 0u; stride /= 2u) {
        barrier();
        if (i < stride)
            partial[i] += partial[i + stride];
    }
    if (i == 0u)
        result[gl_WorkGroupID.x] = partial[0];
}
