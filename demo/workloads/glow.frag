#version 450
// Bright spots, far above 1, for the blur to spread.
#include "demo/workloads/common.glsl"

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main()
{
    vec2 cell = fract(uv * vec2(32.0, 18.0) + 0.1 * time) - 0.5;
    color = vec4(vec3(uv, 0.5) * 0.02 / (0.001 + dot(cell, cell)), 1.0);
}
