// A sort in shared memory, with barriers in nested loops.
#version 450
layout(local_size_x = 128) in;
layout(binding = 0) readonly buffer Input { uint source[]; };
layout(binding = 1) buffer Output { uint result[]; };

shared uint items[128];

void main()
{
    uint i = gl_LocalInvocationIndex;
    items[i] = source[gl_GlobalInvocationID.x];
    for (uint size = 2u; size <= 128u; size *= 2u) {
        for (uint step = size / 2u; step > 0u; step /= 2u) {
            barrier();
            uint own = items[i], other = items[i ^ step];
            barrier();
            items[i] = ((i & size) == 0u) == ((i & step) == 0u) ? min(own, other) : max(own, other);
        }
    }
    result[gl_GlobalInvocationID.x] = items[i];
}
