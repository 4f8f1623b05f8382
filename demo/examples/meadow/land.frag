#version 450
// Sunlight on the slope of the hills, and haze with distance.
#include "land.glsl"

layout(location = 0) in vec3 world;
layout(location = 1) in vec3 albedo;
layout(location = 0) out vec4 color;

void main()
{
    float sun = max(dot(normal_at(world.xz), normalize(vec3(-0.6, 0.6, 0.3))), 0.0);
    float haze = smoothstep(6.0, 38.0, distance(world, cameraPosition));
    color = vec4(mix(albedo * (0.45 + 0.95 * sun), vec3(0.74, 0.83, 0.92), haze), 1.0);
}
