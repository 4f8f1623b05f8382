#version 450
// Answers with what probe_shared.comp has counted.

#include "client/glsl/bindings.h"
#include "client/shaders/probe_answer.glsl"

layout(binding = BINDING_STORAGE) readonly buffer Result {
    uint count;
};

void main()
{
    give(floatBitsToUint(float(count)));
}
