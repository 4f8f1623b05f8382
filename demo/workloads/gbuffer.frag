#version 450
// The first pass of a deferred frame.
#include "demo/workloads/surface.glsl"

layout(location = 0) out vec4 albedo;
layout(location = 1) out vec4 normal_and_shininess;
layout(location = 2) out vec4 position;

void main()
{
    surface s = read_surface(2.0 * uv);
    albedo = vec4(s.albedo, 1.0);
    normal_and_shininess = vec4(s.normal, s.shininess);
    position = vec4(world, 1.0);
}
