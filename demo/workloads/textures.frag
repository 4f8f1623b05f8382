#version 450
// Three textures on a floor that recedes, so that they go from magnified to several levels down.
#include "demo/workloads/common.glsl"

layout(binding = 0) uniform sampler2D first;
layout(binding = 1) uniform sampler2D second;
layout(binding = 2) uniform sampler2D third;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main()
{
    vec2 place = turn(0.4 + 0.05 * time) * vec2(uv.x - 0.5, 0.6) / (0.25 + uv.y);
    vec3 light = 0.5 * texture(first, place).rgb + 0.3 * texture(second, 1.7 * place.yx).rgb +
                 0.2 * texture(third, 2.9 * place).rgb;
    color = vec4(sqrt(light), 1.0);
}
