#version 450
// glTF's metallic-roughness material. Specialization constants leave only what a material uses.
#include "client/shaders/camera.glsl"
#include "client/shaders/model.h"
#include "client/shaders/studio.glsl"

layout(constant_id = MODEL_BASE_COLOR_MAP) const uint base_color_use = 0u;
layout(constant_id = MODEL_METAL_ROUGH_MAP) const uint metal_rough_use = 0u;
layout(constant_id = MODEL_NORMAL_MAP) const uint normal_use = 0u;
layout(constant_id = MODEL_OCCLUSION_MAP) const uint occlusion_use = 0u;
layout(constant_id = MODEL_EMISSIVE_MAP) const uint emissive_use = 0u;
layout(constant_id = MODEL_FLAGS) const uint flags = 0u;
layout(constant_id = MODEL_LIGHT_COUNT) const uint light_count = 0u;

layout(binding = MODEL_BASE_COLOR_MAP) uniform sampler2D base_color_map;
layout(binding = MODEL_METAL_ROUGH_MAP) uniform sampler2D metal_rough_map;
layout(binding = MODEL_NORMAL_MAP) uniform sampler2D normal_map;
layout(binding = MODEL_OCCLUSION_MAP) uniform sampler2D occlusion_map;
layout(binding = MODEL_EMISSIVE_MAP) uniform sampler2D emissive_map;

layout(std140, binding = BINDING_MATERIAL) uniform tilewave_material {
    vec4 base_color;
    vec3 emissive;
    float alpha_cutoff;
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    vec4 uv_rows[2 * MODEL_MAP_COUNT];
} material;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 uv0;
layout(location = 4) in vec2 uv1;
layout(location = 5) in vec4 vertex_color;

layout(location = 0) out vec4 color;

bool has(uint flag)
{
    return (flags & flag) != 0u;
}

// A zero vector, which real files do hold, stays zero.
vec3 unit(vec3 v)
{
    return v * inversesqrt(max(dot(v, v), 1e-36));
}

vec2 map_uv(uint use, int map)
{
    vec3 uv = vec3((use & MAP_SECOND_UV) != 0u ? uv1 : uv0, 1.0);
    if ((use & MAP_TRANSFORMED) == 0u)
        return uv.xy;
    return vec2(dot(material.uv_rows[2 * map].xyz, uv), dot(material.uv_rows[2 * map + 1].xyz, uv));
}

vec4 read_map(sampler2D image, uint use, int map)
{
    return use != 0u ? texture(image, map_uv(use, map)) : vec4(1.0);
}

// The directions of a normal map's x and y. Without tangents they follow u and, since v runs down the map, -v.
mat2x3 tangent_frame(vec3 n)
{
    if (has(MODEL_HAS_TANGENTS)) {
        vec3 t = unit(tangent.xyz);
        return mat2x3(t, cross(n, t) * tangent.w);
    }
    vec2 uv = map_uv(normal_use, MODEL_NORMAL_MAP), uv_x = dFdx(uv), uv_y = dFdy(uv);
    float hand = uv_x.x * uv_y.y < uv_x.y * uv_y.x ? -1.0 : 1.0;
    vec3 along_u = hand * (dFdx(position) * uv_y.y - dFdy(position) * uv_x.y);
    vec3 along_v = hand * (dFdy(position) * uv_x.x - dFdx(position) * uv_y.x);
    vec3 t = unit(along_u - n * dot(n, along_u)), b = cross(n, t);
    return mat2x3(t, dot(b, along_v) > 0.0 ? -b : b);
}

vec3 shading_normal()
{
    float side = has(MODEL_DOUBLE_SIDED) && !gl_FrontFacing ? -1.0 : 1.0;
    vec3 n = has(MODEL_HAS_NORMALS) ? unit(normal) : side * unit(cross(dFdy(position), dFdx(position)));
    if (normal_use != 0u) {
        vec3 bump = 2.0 * read_map(normal_map, normal_use, MODEL_NORMAL_MAP).xyz - 1.0;
        n = unit(tangent_frame(n) * (bump.xy * material.normal_scale) + n * bump.z);
    }
    return side * n;
}

vec3 shine(surface s, punctual_light light)
{
    const float SIZE = 0.02;
    if (light.inverse_range_squared < 0.0)
        return lamp(s, -light.direction, light.color, SIZE);
    vec3 offset = light.position - position, to_light = unit(offset);
    float distance_squared = max(dot(offset, offset), 1e-12);
    float of_range = distance_squared * light.inverse_range_squared;
    float within_range = max(1.0 - of_range * of_range, 0.0);
    float in_cone = clamp(light.cone_offset - light.cone_scale * dot(light.direction, to_light), 0.0, 1.0);
    return lamp(s, to_light, light.color * (within_range * in_cone * in_cone / distance_squared), SIZE);
}

// The model's lights take the place of the studio's lamps. The room stays, so that no side is black.
vec3 own_light(surface s, vec3 up)
{
    vec3 light = room_light(s, up);
    for (uint i = 0u; i < light_count; i++)
        light += shine(s, camera.lights[i]);
    return light;
}

vec3 shade(vec3 base_color)
{
    vec4 metal_rough = read_map(metal_rough_map, metal_rough_use, MODEL_METAL_ROUGH_MAP);
    float metallic = material.metallic * metal_rough.b;
    float occlusion = read_map(occlusion_map, occlusion_use, MODEL_OCCLUSION_MAP).r;
    bool orthographic = camera.projection[3][3] != 0.0;

    surface s;
    s.diffuse = base_color * (1.0 - metallic);
    s.reflectance = mix(vec3(0.04), base_color, metallic);
    s.roughness = material.roughness * metal_rough.g;
    s.occlusion = mix(1.0, occlusion, material.occlusion_strength);
    s.normal = shading_normal();
    s.to_eye = orthographic ? vec3(0.0, 0.0, 1.0) : unit(-position);
    vec3 emitted = material.emissive * read_map(emissive_map, emissive_use, MODEL_EMISSIVE_MAP).rgb;
    if (light_count != 0u)
        return tone_map(own_light(s, camera.view[1].xyz) + emitted);
    return tone_map(studio_light(s, camera.view[1].xyz) + emitted);
}

void main()
{
    vec4 base = material.base_color * read_map(base_color_map, base_color_use, MODEL_BASE_COLOR_MAP);
    if (has(MODEL_HAS_COLORS))
        base *= vertex_color;
    color = vec4(has(MODEL_UNLIT) ? base.rgb : shade(base.rgb), base.a);
    // Last, because derivatives are undefined once a neighbour has been discarded.
    if ((flags & MODEL_MASKED) != 0u) {
        if (base.a < material.alpha_cutoff)
            discard;
    }
}
