#version 450
// Neighbouring rays take from a few steps to a hundred.
#include "demo/workloads/common.glsl"

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

float distance_to_world(vec3 p)
{
    vec3 cell = vec3(mod(p.x, 3.0) - 1.5, p.y, mod(p.z, 3.0) - 1.5);
    float ring = length(vec2(length(cell.xz) - 0.9, cell.y + 0.3)) - 0.2;
    return min(min(length(cell - vec3(0.0, 0.3, 0.0)) - 0.55, ring), p.y + 0.8);
}

void main()
{
    vec3 eye = vec3(0.3, 1.6, time);
    vec3 ray = normalize(vec3((uv.x - 0.5) * resolution.x / resolution.y, 0.25 - uv.y, 0.9));
    float along = 0.0;
    for (int i = 0; i < 100 && along < 40.0; i++) {
        float clearance = distance_to_world(eye + along * ray);
        if (clearance < 0.001 * along)
            break;
        along += clearance;
    }
    vec3 light = vec3(0.55, 0.7, 0.9) - 0.5 * ray.y;
    if (along < 40.0) {
        const vec2 e = vec2(0.01, 0.0);
        vec3 p = eye + along * ray;
        vec3 normal = normalize(vec3(distance_to_world(p + e.xyy), distance_to_world(p + e.yxy),
                                     distance_to_world(p + e.yyx)) - distance_to_world(p));
        light = mix(vec3(0.9, 0.6, 0.4) * (0.6 + 0.4 * dot(normal, TO_SUN)), light, along / 40.0);
    }
    color = vec4(light, 1.0);
}
