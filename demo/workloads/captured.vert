#version 450
// Draws the vertices that capture.vert has left in the storage buffer.
#include "demo/workloads/common.glsl"

layout(std430, binding = BINDING_STORAGE) readonly buffer storage {
    vec4 captured[];
};

layout(location = 0) out vec2 uv;
layout(location = 1) out vec3 normal;

void main()
{
    vec4 position_and_u = captured[2 * gl_VertexIndex], normal_and_v = captured[2 * gl_VertexIndex + 1];
    uv = vec2(position_and_u.w, normal_and_v.w);
    normal = normal_and_v.xyz;
    gl_Position = seen_from_camera(position_and_u.xyz);
}
