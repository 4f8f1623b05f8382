#version 450
// Computes the ground's vertices for transform feedback to keep. None of them is in view.
#include "demo/workloads/ground.glsl"

layout(location = 3) in vec2 in_uv;
layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out vec4 position_and_u;
layout(location = 1, xfb_buffer = 0, xfb_offset = 16) out vec4 normal_and_v;

void main()
{
    vec3 normal;
    position_and_u = vec4(ground_at(in_uv, normal), in_uv.x);
    normal_and_v = vec4(normal, in_uv.y);
    gl_Position = vec4(0.0, 0.0, -1.0, 1.0);
}
