#version 450
#include "demo/workloads/common.glsl"

layout(binding = 0) uniform sampler2DShadow sun_depths;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 world;
layout(location = 0) out vec4 color;

void main()
{
    vec3 place = seen_from_sun(world) * vec3(0.5, 0.5, 1.0) + vec3(0.5, 0.5, -0.003);
    vec2 texel = 1.0 / vec2(textureSize(sun_depths, 0));
    float lit = 0.0;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++)
            lit += texture(sun_depths, place + vec3(vec2(x, y) * texel, 0.0));
    }
    color = vec4(vec3(0.5 + 0.5 * uv, 0.7) * (0.25 + lit / 12.0 * max(dot(normalize(normal), TO_SUN), 0.0)), 1.0);
}
