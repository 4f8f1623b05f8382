// The metallic-roughness surface, and the lamps that shine on it. The file that includes this defines lit_by_lamp.
#include "client/shaders/material.glsl"
#include "client/shaders/studio.glsl"

vec3 lit_by_lamp(surface s, vec3 direction, vec3 color, float size);

surface read_surface(vec3 base_color, vec4 metal_rough)
{
    float metallic = material.metallic * metal_rough.b;
    float occlusion = read_map(occlusion_map, occlusion_use, MODEL_OCCLUSION_MAP).r;
    bool orthographic = camera.projection[3][3] != 0.0;

    surface s;
    s.diffuse = base_color * (1.0 - metallic);
    s.reflectance = mix(vec3(0.04), base_color, metallic);
    s.grazing = 1.0;
    s.roughness = material.roughness * metal_rough.g;
    s.occlusion = mix(1.0, occlusion, material.occlusion_strength);
    s.normal = shading_normal(normal_use, MODEL_NORMAL_MAP, read_map(normal_map, normal_use, MODEL_NORMAL_MAP).xyz,
                              material.normal_scale);
    s.to_eye = orthographic ? vec3(0.0, 0.0, 1.0) : unit(-position);
    return s;
}

vec3 read_emitted()
{
    return material.emissive * read_map(emissive_map, emissive_use, MODEL_EMISSIVE_MAP).rgb;
}

vec3 shine(surface s, punctual_light light)
{
    const float SIZE = 0.02;
    if (light.inverse_range_squared < 0.0)
        return lit_by_lamp(s, -light.direction, light.color, SIZE);
    vec3 offset = light.position - position, to_light = unit(offset);
    float distance_squared = max(dot(offset, offset), 1e-12);
    float of_range = distance_squared * light.inverse_range_squared;
    float within_range = max(1.0 - of_range * of_range, 0.0);
    float in_cone = clamp(light.cone_offset - light.cone_scale * dot(light.direction, to_light), 0.0, 1.0);
    return lit_by_lamp(s, to_light, light.color * (within_range * in_cone * in_cone / distance_squared), SIZE);
}

// Adds the model's lights to `light`, or else the studio's three soft lamps, which move with the camera. An
// environment takes the place of the studio.
vec3 add_lamps(surface s, vec3 light)
{
    for (uint i = 0u; i < light_count; i++)
        light += shine(s, camera.lights[i]);
    if (light_count != 0u || has(MODEL_ENVIRONMENT))
        return light;
    light += lit_by_lamp(s, normalize(vec3(MODEL_KEY_LAMP)), vec3(0.92, 0.86, 0.76), 0.07);
    light += lit_by_lamp(s, normalize(vec3(0.75, 0.05, 0.65)), vec3(0.17, 0.19, 0.23), 0.14);
    light += lit_by_lamp(s, normalize(vec3(0.72, 0.55, -0.42)), vec3(0.36, 0.39, 0.45), 0.12);
    return light;
}
