#version 450
// A floor or a wall, whose maps repeat, with a finer map of dirt over them.
#include "demo/workloads/common.glsl"
#include "demo/workloads/surface.glsl"

layout(binding = 2) uniform sampler2D dirt_map;

layout(location = 0) out vec4 color;

void main()
{
    surface s = read_surface(6.0 * uv);
    vec3 albedo = s.albedo * texture(dirt_map, 17.0 * uv).rgb;
    float highlight = pow(max(dot(s.normal, normalize(TO_SUN + normalize(EYE - world))), 0.0), s.shininess);
    vec3 light = albedo * (0.3 + max(dot(s.normal, TO_SUN), 0.0)) + 0.2 * highlight;
    color = vec4(sqrt(mix(vec3(0.5, 0.6, 0.7), light, exp(-0.02 * distance(EYE, world)))), 1.0);
}
