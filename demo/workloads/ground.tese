#version 450
#include "demo/workloads/ground.glsl"

layout(triangles, fractional_odd_spacing, cw) in;
layout(location = 0) in vec2 corners[];
layout(location = 0) out vec2 uv;
layout(location = 1) out vec3 normal;

void main()
{
    uv = gl_TessCoord.x * corners[0] + gl_TessCoord.y * corners[1] + gl_TessCoord.z * corners[2];
    gl_Position = seen_from_camera(ground_at(uv, normal));
}
