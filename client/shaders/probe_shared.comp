#version 450
// Counts the words of shared memory that are not zero before anything has written them.

#include "client/glsl/bindings.h"
#include "client/shaders/probe.h"

layout(local_size_x = 1) in;
layout(binding = BINDING_STORAGE) buffer Result {
    uint count;
};
shared uint words[PROBE_SHARED_WORDS];

void main()
{
    // The count starts as zero. A compiler cannot know that, so it must keep both this store and the loads.
    if (count != 0u)
        words[count % uint(PROBE_SHARED_WORDS)] = count;
    barrier();
    uint found = 0u;
    for (int i = 0; i < PROBE_SHARED_WORDS; i++)
        found += uint(words[i] != 0u);
    count = found;
}
