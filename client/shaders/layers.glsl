// Reads the material extensions. It follows lighting.glsl.

layout(constant_id = MODEL_LAYER_MAPS + 0) const uint layer_maps_0 = 0u;
layout(constant_id = MODEL_LAYER_MAPS + 1) const uint layer_maps_1 = 0u;
layout(constant_id = MODEL_LAYER_MAPS + 2) const uint layer_maps_2 = 0u;
layout(constant_id = MODEL_LAYER_MAPS + 3) const uint layer_maps_3 = 0u;

layout(binding = BINDING_OF_TEXTURE(BINDING_BASIC_TEXTURES + 0)) uniform sampler2D slot_0;
layout(binding = BINDING_OF_TEXTURE(BINDING_BASIC_TEXTURES + 1)) uniform sampler2D slot_1;
layout(binding = BINDING_OF_TEXTURE(BINDING_BASIC_TEXTURES + 2)) uniform sampler2D slot_2;
layout(binding = BINDING_OF_TEXTURE(BINDING_BASIC_TEXTURES + 3)) uniform sampler2D slot_3;
layout(binding = BINDING_OF_TEXTURE(BINDING_BASIC_TEXTURES + 4)) uniform sampler2D slot_4;
layout(binding = BINDING_OF_TEXTURE(BINDING_BASIC_TEXTURES + 5)) uniform sampler2D slot_5;
layout(binding = BINDING_OF_TEXTURE(BINDING_BASIC_TEXTURES + 6)) uniform sampler2D slot_6;
layout(binding = BINDING_OF_TEXTURE(BINDING_BASIC_TEXTURES + 7)) uniform sampler2D slot_7;

// What lies over or under the surface.
struct layer_set {
    float coat;
    surface coating;
    vec3 sheen_color;
    float sheen_alpha;
    float anisotropy;
    vec3 grain; // the direction in which highlights stretch
    vec3 translucency; // the colour of the light that comes through diffusely
    vec3 transmittance; // and of that which comes through clearly
    float thickness;
};

uint layer_use(int map)
{
    int index = map - MODEL_CORE_MAP_COUNT;
    uint four = index < 4 ? layer_maps_0 : index < 8 ? layer_maps_1 : index < 12 ? layer_maps_2 : layer_maps_3;
    return bitfieldExtract(four, index % 4 * MAP_BITS, MAP_BITS);
}

vec4 read_layer(int map)
{
    uint use = layer_use(map);
    if (use == 0u)
        return vec4(1.0);
    vec2 uv = map_uv(use, map);
    switch (use >> MAP_SLOT_SHIFT) {
    case 0u: return texture(slot_0, uv);
    case 1u: return texture(slot_1, uv);
    case 2u: return texture(slot_2, uv);
    case 3u: return texture(slot_3, uv);
    case 4u: return texture(slot_4, uv);
    case 5u: return texture(slot_5, uv);
    case 6u: return texture(slot_6, uv);
    default: return texture(slot_7, uv);
    }
}

float squared(float x)
{
    return x * x;
}

// The reflectance of a surface under a thin film, in which light interferes with its own reflections. This is Airy's
// sum as a Fourier series (Belcour and Barla, 2017), to two terms. Each colour is a band of wavelengths, over which a
// term averages out once the path is many wavelengths long.
vec3 under_film(vec3 reflectance, float cosine, float thickness)
{
    const vec3 WAVELENGTHS = vec3(612.0, 542.0, 452.0), BAND_WIDTHS = vec3(26.0, 26.0, 18.0); // in nanometres
    float ior = mix(1.0, material.film_ior, smoothstep(0.0, 0.03, thickness));
    float inside = sqrt(max(1.0 - (1.0 - cosine * cosine) / (ior * ior), 0.0));
    float top = mix(squared((ior - 1.0) / (ior + 1.0)), 1.0, fifth_power(1.0 - cosine));
    vec3 root = sqrt(min(reflectance, 0.9999)), base_ior = (1.0 + root) / (1.0 - root);
    vec3 contrast = (base_ior - ior) / (base_ior + ior);
    vec3 bottom = mix(contrast * contrast, vec3(1.0), fifth_power(1.0 - inside));

    vec3 round_trip = clamp(top * bottom, 1e-5, 0.9999);
    vec3 escaping = squared(1.0 - top) * bottom / (1.0 - round_trip);
    // A reflection off a denser medium shifts the phase by half a turn.
    vec3 path = 4.0 * PI * ior * thickness * inside / WAVELENGTHS;
    vec3 shift = PI * (step(base_ior, vec3(ior)) + step(1.0, ior));
    vec3 sum = top + escaping, term = escaping - (1.0 - top);
    for (float order = 1.0; order <= 2.0; order++) {
        vec3 spread = order * path * BAND_WIDTHS / WAVELENGTHS;
        term *= sqrt(round_trip);
        sum += 2.0 * term * cos(order * (path + shift)) * exp(-0.5 * spread * spread);
    }
    return max(sum, 0.0);
}

// The extensions that change the surface itself.
surface read_layered_surface(vec3 base_color)
{
    vec4 metal_rough = read_map(metal_rough_map, metal_rough_use, MODEL_METAL_ROUGH_MAP);
    surface s = read_surface(base_color, metal_rough);
    if (has(MODEL_SPECULAR_GLOSSINESS)) {
        s.diffuse = base_color;
        s.reflectance = material.specular_color * metal_rough.rgb;
        s.roughness = 1.0 - material.roughness * metal_rough.a;
    }
    if (has(MODEL_SPECULAR)) {
        float metallic = material.metallic * metal_rough.b, strength = material.specular * read_layer(MODEL_SPECULAR_MAP).a;
        vec3 tint = material.specular_color * read_layer(MODEL_SPECULAR_COLOR_MAP).rgb;
        vec3 dielectric = min(squared((material.ior - 1.0) / (material.ior + 1.0)) * tint, 1.0) * strength;
        s.reflectance = mix(dielectric, base_color, metallic);
        s.grazing = mix(strength, 1.0, metallic);
    }
    if (has(MODEL_IRIDESCENCE)) {
        float thickness = mix(material.thinnest_film, material.thickest_film, read_layer(MODEL_FILM_THICKNESS_MAP).g);
        vec3 film = under_film(s.reflectance, clamp(dot(s.normal, s.to_eye), 0.0, 1.0), thickness);
        s.reflectance = mix(s.reflectance, min(film, 1.0), material.iridescence * read_layer(MODEL_IRIDESCENCE_MAP).r);
    }
    return s;
}

void read_coat(surface s, inout layer_set l)
{
    l.coat = material.coat * read_layer(MODEL_COAT_MAP).r;
    l.coating = surface(vec3(0.0), vec3(0.04), 1.0, material.coat_roughness * read_layer(MODEL_COAT_ROUGHNESS_MAP).g,
                        s.occlusion, vec3(0.0), s.to_eye);
    l.coating.normal = shading_normal(layer_use(MODEL_COAT_NORMAL_MAP), MODEL_COAT_NORMAL_MAP,
                                      read_layer(MODEL_COAT_NORMAL_MAP).xyz, material.coat_normal_scale);
}

void read_anisotropy(surface s, inout layer_set l)
{
    uint use = layer_use(MODEL_ANISOTROPY_MAP);
    vec3 texel = use != 0u ? read_layer(MODEL_ANISOTROPY_MAP).rgb : vec3(1.0, 0.5, 1.0);
    vec2 turn = material.anisotropy_direction, along = mat2(turn, -turn.y, turn.x) * (2.0 * texel.rg - 1.0);
    vec3 grain = tangent_frame(s.normal, map_uv(use, MODEL_ANISOTROPY_MAP)) * along;
    l.anisotropy = material.anisotropy * texel.b;
    l.grain = unit(grain - s.normal * dot(s.normal, grain));
}

// Light that passes through the surface is taken from what it would have scattered.
layer_set read_layers(inout surface s)
{
    layer_set l = layer_set(0.0, s, vec3(0.0), 1.0, 0.0, vec3(0.0), vec3(0.0), vec3(0.0), 0.0);
    if (has(MODEL_COAT))
        read_coat(s, l);
    if (has(MODEL_ANISOTROPY))
        read_anisotropy(s, l);
    if (has(MODEL_SHEEN)) {
        l.sheen_color = material.sheen_color * read_layer(MODEL_SHEEN_COLOR_MAP).rgb;
        l.sheen_alpha = max(squared(material.sheen_roughness * read_layer(MODEL_SHEEN_ROUGHNESS_MAP).a), 0.02);
    }
    vec3 unabsorbed = vec3(1.0);
    if (has(MODEL_VOLUME)) {
        mat3 to_view = mat3(draw.model_view);
        float scale = (length(to_view[0]) + length(to_view[1]) + length(to_view[2])) / 3.0;
        l.thickness = scale * material.thickness * read_layer(MODEL_THICKNESS_MAP).g;
        unabsorbed = exp2(-material.attenuation * l.thickness);
    }
    if (has(MODEL_TRANSMISSION)) {
        float share = material.transmission * read_layer(MODEL_TRANSMISSION_MAP).r;
        l.transmittance = share * s.diffuse * unabsorbed;
        s.diffuse *= 1.0 - share;
    }
    if (has(MODEL_TRANSLUCENCY)) {
        float share = material.translucency * read_layer(MODEL_TRANSLUCENCY_MAP).a;
        l.translucency = share * material.translucency_color * read_layer(MODEL_TRANSLUCENCY_COLOR_MAP).rgb * unabsorbed;
        s.diffuse *= 1.0 - share;
    }
    return l;
}
