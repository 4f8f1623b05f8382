#version 450
// GGX with Smith's shadowing and Schlick's Fresnel term, for each of a buffer's point lights.
#include "demo/workloads/common.glsl"
#include "demo/workloads/sizes.h"

struct point_light {
    vec4 position, power;
};

layout(std140, binding = BINDING_MATERIAL) uniform material {
    point_light lights[WORKLOAD_LIGHTS];
    int light_count;
};

layout(location = 0) in vec2 uv;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 world;
layout(location = 0) out vec4 color;

void main()
{
    const float PI = 3.14159265;
    vec3 n = normalize(normal), v = normalize(vec3(0.0, 8.6, 6.8) - world), albedo = vec3(0.8, 0.7, 0.6);
    float roughness = 0.3 + 0.4 * uv.x, a2 = pow(roughness, 4.0), k = 0.5 * roughness * roughness;
    float nv = max(dot(n, v), 0.001);
    vec3 sum = vec3(0.01);
    for (int i = 0; i < light_count; i++) {
        vec3 to_light = lights[i].position.xyz - world, l = normalize(to_light), h = normalize(l + v);
        float nl = max(dot(n, l), 0.0), nh = max(dot(n, h), 0.0), lobe = nh * nh * (a2 - 1.0) + 1.0;
        float fresnel = 0.04 + 0.96 * pow(1.0 - clamp(dot(v, h), 0.0, 1.0), 5.0);
        float specular = a2 / (PI * lobe * lobe) * 0.25 / (mix(nl, 1.0, k) * mix(nv, 1.0, k));
        sum += mix(albedo / PI, vec3(specular), fresnel) * lights[i].power.rgb * nl / dot(to_light, to_light);
    }
    color = vec4(pow(sum / (1.0 + sum), vec3(1.0 / 2.2)), 1.0);
}
