#version 450
// One direction of a Gaussian blur. The second, down the picture, also maps tones.
#include "demo/workloads/common.glsl"

layout(constant_id = 0) const bool IS_SECOND = false;

layout(binding = 0) uniform sampler2D source;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main()
{
    const float weights[5] = float[](0.227, 0.1946, 0.1216, 0.054, 0.0162);
    vec2 stride = (IS_SECOND ? vec2(0.0, 1.5) : vec2(1.5, 0.0)) / resolution.xy;
    vec3 sum = vec3(0.0);
    for (int i = -4; i <= 4; i++)
        sum += weights[abs(i)] * texture(source, uv + float(i) * stride).rgb;
    color = vec4(IS_SECOND ? pow(sum / (1.0 + sum), vec3(1.0 / 2.2)) : sum, 1.0);
}
