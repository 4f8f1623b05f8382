// Point lights of limited range from the material's buffer, with Blinn and Phong's highlights.
#include "demo/workloads/common.glsl"
#include "demo/workloads/sizes.h"

struct point_light {
    vec4 position, power;
};

layout(std140, binding = BINDING_MATERIAL) uniform material {
    point_light lights[WORKLOAD_LIGHTS];
    int light_count;
};

vec4 light_by_lamps(vec3 world, vec3 n, vec3 albedo, float shininess)
{
    const float RANGE = 7.0;
    vec3 v = normalize(EYE - world), sum = albedo * (0.15 + 0.3 * max(dot(n, TO_SUN), 0.0));
    for (int i = 0; i < light_count; i++) {
        vec3 to_light = lights[i].position.xyz - world;
        float distance = length(to_light);
        if (distance > RANGE)
            continue;
        vec3 l = to_light / distance;
        float fade = smoothstep(0.0, RANGE, RANGE - distance) / (1.0 + distance * distance);
        float highlight = pow(max(dot(n, normalize(l + v)), 0.0), shininess);
        sum += (albedo + highlight) * lights[i].power.rgb * max(dot(n, l), 0.0) * fade;
    }
    return vec4(pow(sum / (1.0 + sum), vec3(1.0 / 2.2)), 1.0);
}
