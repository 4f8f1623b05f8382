#version 450
#include "demo/workloads/common.glsl"

layout(binding = 0) uniform sampler2D leaves;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec4 color;

void main()
{
    vec4 leaf = texture(leaves, uv);
    if (leaf.a < 0.5)
        discard;
    color = vec4(sqrt(leaf.rgb * (0.4 + 0.6 * abs(dot(normalize(normal), TO_SUN)))), 1.0);
}
