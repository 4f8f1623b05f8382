#version 450
// Each invocation reads a word that another one writes. That happens to work while both are in one wave.
// Put barrier() between the write and the read.
layout(local_size_x = 64) in;
layout(binding = 0) buffer Numbers { uint numbers[]; };
shared uint staged[64];

void main()
{
    uint i = gl_LocalInvocationIndex;
    staged[i] = numbers[i];
    numbers[i] = staged[63u - i];
}
