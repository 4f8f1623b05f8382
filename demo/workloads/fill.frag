#version 450
#include "demo/workloads/common.glsl"

layout(std140, binding = BINDING_MATERIAL) uniform material {
    vec4 tint;
};

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main()
{
    color = vec4(tint.rgb * (0.6 + 0.3 * sin(time)) + 0.4 * vec3(uv, 0.5), 0.15 + 0.3 * tint.a);
}
