#version 450
// The points or lines of a 3D plot that turns slowly, coloured by their height.
#include "demo/workloads/common.glsl"

layout(location = 0) in vec3 in_position;

layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 tint;

void main()
{
    vec3 world = in_position;
    world.xz = turn(0.02 * time) * world.xz;
    uv = vec2(0.0);
    tint = vec4(mix(vec3(0.1, 0.4, 0.7), vec3(0.9, 0.7, 0.2), world.y + 0.4), 1.0);
    gl_Position = seen_from_camera(world);
    gl_PointSize = 3.0;
}
