#version 450
#include "demo/workloads/common.glsl"

layout(constant_id = 1) const bool IS_TEXTURED = false;

layout(binding = 0) uniform sampler2D paint;
layout(std140, binding = BINDING_MATERIAL) uniform material {
    vec4 tint;
};

layout(location = 0) in vec2 uv;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec4 color;

void main()
{
    vec3 surface = IS_TEXTURED ? texture(paint, uv).rgb : vec3(uv, 0.8);
    color = vec4(surface * (0.4 + tint.rgb) * (0.4 + 0.8 * max(dot(normalize(normal), TO_SUN), 0.0)), 1.0);
}
