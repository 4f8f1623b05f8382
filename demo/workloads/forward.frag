#version 450
#include "demo/workloads/lamps.glsl"
#include "demo/workloads/surface.glsl"

layout(location = 0) out vec4 color;

void main()
{
    surface s = read_surface(2.0 * uv);
    color = light_by_lamps(world, s.normal, s.albedo, s.shininess);
}
