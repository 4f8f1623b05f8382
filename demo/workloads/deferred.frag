#version 450
// The second pass of a deferred frame.
#include "demo/workloads/lamps.glsl"

layout(binding = 0) uniform sampler2D albedos;
layout(binding = 1) uniform sampler2D normals;
layout(binding = 2) uniform sampler2D positions;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main()
{
    vec4 normal = texture(normals, uv);
    color = light_by_lamps(texture(positions, uv).xyz, normal.xyz, texture(albedos, uv).rgb, normal.w);
}
