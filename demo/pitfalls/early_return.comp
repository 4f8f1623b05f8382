#version 450
// The invocations beyond the end return, so they never reach the barrier. Some GPUs hang on that.
// Let them all reach it, and put the test around the accesses instead.
layout(local_size_x = 64) in;
layout(binding = 0) buffer Numbers { uint numbers[]; };
shared uint staged[64];
const uint count = 50u;

void main()
{
    uint i = gl_LocalInvocationIndex;
    if (i >= count)
        return;
    staged[i] = numbers[i];
    barrier();
    numbers[i] = staged[count - 1u - i];
}
