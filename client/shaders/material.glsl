// A glTF material's inputs, and how to read its maps. Specialization constants leave only what it uses.
#include "client/shaders/camera.glsl"
#include "client/shaders/flags.glsl"

layout(constant_id = MODEL_BASE_COLOR_MAP) const uint base_color_use = 0u;
layout(constant_id = MODEL_METAL_ROUGH_MAP) const uint metal_rough_use = 0u;
layout(constant_id = MODEL_NORMAL_MAP) const uint normal_use = 0u;
layout(constant_id = MODEL_OCCLUSION_MAP) const uint occlusion_use = 0u;
layout(constant_id = MODEL_EMISSIVE_MAP) const uint emissive_use = 0u;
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
    vec3 specular_color;
    float specular;
    vec3 sheen_color;
    float sheen_roughness;
    vec3 attenuation; // of each colour, in halvings for each unit of length
    float thickness;
    vec3 translucency_color;
    float translucency;
    vec2 anisotropy_direction;
    float anisotropy;
    float transmission;
    float ior;
    float dispersion;
    float coat;
    float coat_roughness;
    float coat_normal_scale;
    float iridescence;
    float film_ior;
    float thinnest_film;
    float thickest_film;
} material;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 uv0;
layout(location = 4) in vec2 uv1;
layout(location = 5) in vec4 vertex_color;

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
mat2x3 tangent_frame(vec3 n, vec2 uv)
{
    if (has(MODEL_HAS_TANGENTS)) {
        vec3 t = unit(tangent.xyz);
        return mat2x3(t, cross(n, t) * tangent.w);
    }
    vec2 uv_x = dFdx(uv), uv_y = dFdy(uv);
    float hand = uv_x.x * uv_y.y < uv_x.y * uv_y.x ? -1.0 : 1.0;
    vec3 along_u = hand * (dFdx(position) * uv_y.y - dFdy(position) * uv_x.y);
    vec3 along_v = hand * (dFdy(position) * uv_x.x - dFdx(position) * uv_y.x);
    vec3 t = unit(along_u - n * dot(n, along_u)), b = cross(n, t);
    return mat2x3(t, dot(b, along_v) > 0.0 ? -b : b);
}

// The normal, bent by a normal map's texel if there is one.
vec3 shading_normal(uint use, int map, vec3 texel, float scale)
{
    float side = has(MODEL_DOUBLE_SIDED) && !gl_FrontFacing ? -1.0 : 1.0;
    vec3 n = has(MODEL_HAS_NORMALS) ? unit(normal) : side * unit(cross(dFdy(position), dFdx(position)));
    if (use != 0u) {
        vec3 bump = 2.0 * texel - 1.0;
        n = unit(tangent_frame(n, map_uv(use, map)) * (bump.xy * scale) + n * bump.z);
    }
    return side * n;
}

vec4 read_base_color()
{
    vec4 base = material.base_color * read_map(base_color_map, base_color_use, MODEL_BASE_COLOR_MAP);
    if (has(MODEL_HAS_COLORS))
        base *= vertex_color;
    return base;
}

// Call it last, because derivatives are undefined once a neighbour has been discarded.
void cut_out(float alpha)
{
    if ((flags & MODEL_MASKED) != 0u) {
        if (alpha < material.alpha_cutoff)
            discard;
    }
}
