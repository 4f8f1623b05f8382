#version 450
// A quad, or a grid, that fills the target at its draw's depth, and ripples.
#include "demo/workloads/common.glsl"

layout(push_constant) uniform placement {
    mat4 model;
};

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 3) in vec2 in_uv;

layout(location = 0) out vec2 uv;
layout(location = 1) out vec3 normal;

void main()
{
    vec2 ripple = sin(20.0 * in_position.yx + time);
    uv = in_uv;
    normal = in_normal + vec3(0.6 * ripple, 0.0);
    gl_Position = model * vec4(vec2(1.03, -1.03) * in_position.xy + 0.01 * ripple, in_position.z, 1.0);
}
