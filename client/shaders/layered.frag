#version 450
// glTF's material with its extensions, in any light. With no extension and in the studio, it shades as model.frag does.
#include "client/shaders/draw.glsl"
#include "client/shaders/lighting.glsl"
#include "client/shaders/stage.glsl"
#include "client/shaders/layers.glsl"

layout(binding = MODEL_BEHIND_TEXTURE) uniform sampler2D behind;
layout(location = 0) out vec4 color; // with alpha multiplied in

layer_set layers;
float unshadowed = 1.0;

float largest(vec3 v)
{
    return max(v.x, max(v.y, v.z));
}

// As `lamp`, with a GGX lobe that is wider along the grain.
vec3 anisotropic_lamp(surface s, vec3 direction, vec3 color, float size)
{
    mat3 frame = mat3(layers.grain, cross(s.normal, layers.grain), s.normal);
    float alpha = squared(s.roughness);
    vec2 widths = vec2(mix(alpha, 1.0, squared(layers.anisotropy)), alpha);
    widths = sqrt(min(widths * widths + size * size, 1.0));
    vec3 halfway = normalize(direction + s.to_eye), stretched = halfway * frame / vec3(widths, 1.0);
    float n_l = max(dot(s.normal, direction), 0.0), n_v = max(dot(s.normal, s.to_eye), 0.02);
    float masking = n_l * length(s.to_eye * frame * vec3(widths, 1.0)) + n_v * length(direction * frame * vec3(widths, 1.0));
    float lobe = 0.5 / (widths.x * widths.y * squared(dot(stretched, stretched)) * (masking + 0.01));
    return color * n_l * mix(s.diffuse, vec3(lobe), fresnel_at(s, dot(halfway, s.to_eye)));
}

// The Charlie distribution (Estevez and Kulla, 2017) with Neubelt and Pettineo's visibility term, times pi.
float sheen_lobe(surface s, vec3 direction)
{
    float n_l = max(dot(s.normal, direction), 0.0), n_v = max(dot(s.normal, s.to_eye), 0.02);
    float sine_squared = max(1.0 - squared(dot(s.normal, normalize(direction + s.to_eye))), 1e-4);
    float fibres = (1.0 + 0.5 / layers.sheen_alpha) * pow(sine_squared, 0.5 / layers.sheen_alpha);
    return n_l * fibres / (4.0 * (n_l + n_v - n_l * n_v));
}

// A fit to the share of even light that the sheen sends to the eye.
float sheen_albedo(surface s)
{
    float away = 1.0 - clamp(dot(s.normal, s.to_eye), 0.0, 1.0), roughness = sqrt(layers.sheen_alpha);
    return mix(0.22 * layers.sheen_alpha, 0.65, pow(max(away, 1e-4), mix(4.0, 1.3, roughness)));
}

float coat_reflectance()
{
    return layers.coat * fresnel_at(layers.coating, clamp(dot(layers.coating.normal, layers.coating.to_eye), 0.0, 1.0)).x;
}

// The share of the base's light that the sheen and the coat let out.
float uncovered(surface s)
{
    float share = has(MODEL_SHEEN) ? 1.0 - largest(layers.sheen_color) * sheen_albedo(s) : 1.0;
    return has(MODEL_COAT) ? share * (1.0 - coat_reflectance()) : share;
}

bool casts_shadows(vec3 direction)
{
    return has(MODEL_SHADOWS) && dot(direction, camera.shadow_light) > 0.9999;
}

vec3 lit_by_lamp(surface s, vec3 direction, vec3 color, float size)
{
    vec3 light = has(MODEL_ANISOTROPY) ? anisotropic_lamp(s, direction, color, size) : lamp(s, direction, color, size);
    if (has(MODEL_TRANSLUCENCY))
        light += color * layers.translucency * max(-dot(s.normal, direction), 0.0);
    light *= uncovered(s);
    if (has(MODEL_SHEEN))
        light += color * layers.sheen_color * sheen_lobe(s, direction);
    if (has(MODEL_COAT))
        light += layers.coat * lamp(layers.coating, direction, color, size);
    return casts_shadows(direction) ? light * unshadowed : light;
}

vec3 ambient(vec3 normal)
{
    return has(MODEL_ENVIRONMENT) ? environment_irradiance(normal) : room_ambient(normal, camera.view[1].xyz);
}

// As `room_light`, in the room or the environment. `mirror` is the normal for reflections.
vec3 surrounding_light(surface s, vec3 mirror)
{
    float alpha = squared(s.roughness);
    vec3 fresnel = fresnel_at(s, clamp(dot(s.normal, s.to_eye), 0.0, 1.0)) * (1.0 - 0.4 * alpha);
    vec3 mirrored = mix(reflect(-s.to_eye, mirror), s.normal, alpha);
    vec3 reflected = has(MODEL_ENVIRONMENT) ? environment_reflection(unit(mirrored), alpha)
                                            : room(mirrored, camera.view[1].xyz, alpha);
    return s.occlusion * (fresnel * reflected + (1.0 - fresnel) * s.diffuse * ambient(s.normal));
}

// Grooves run across the grain. Like a cylinder, each has some normal that faces the eye as nearly as it can.
vec3 bent_normal(surface s)
{
    vec3 groove = cross(s.normal, layers.grain), bent = unit(s.to_eye - groove * dot(groove, s.to_eye));
    return unit(mix(bent, s.normal, squared(squared(1.0 - layers.anisotropy * (1.0 - s.roughness)))));
}

vec3 lit_by_surroundings(surface s)
{
    vec3 light = surrounding_light(s, has(MODEL_ANISOTROPY) ? bent_normal(s) : s.normal);
    if (has(MODEL_TRANSLUCENCY))
        light += s.occlusion * layers.translucency * ambient(-s.normal);
    light *= uncovered(s);
    if (has(MODEL_SHEEN))
        light += s.occlusion * layers.sheen_color * sheen_albedo(s) * ambient(s.normal);
    if (has(MODEL_COAT))
        light += layers.coat * surrounding_light(layers.coating, layers.coating.normal);
    // No one lamp stands for an environment's main light, so its shadow dims all of the environment.
    if (has(MODEL_SHADOWS) && has(MODEL_ENVIRONMENT) && light_count == 0u)
        light *= 1.0 - 0.6 * (1.0 - unshadowed) * smoothstep(0.0, 0.5, dot(s.normal, camera.shadow_light));
    return light;
}

// Screen-space refraction: what the frame shows where the ray leaves the volume, blurred by the roughness.
vec4 seen_through(surface s, float ior)
{
    vec4 exit = camera.projection * vec4(position + layers.thickness * refract(-s.to_eye, s.normal, 1.0 / ior), 1.0);
    float blur = squared(s.roughness) * clamp(2.0 * ior - 2.0, 0.0, 1.0);
    vec2 size = vec2(textureSize(behind, 0)), uv = 0.5 + 0.5 * exit.xy / max(exit.w, 1e-6);
    float level = log2(1.0 + 0.15 * blur * size.y);
    vec2 rise = 0.5 * (exp2(level) - 1.0) / size, fall = vec2(rise.x, -rise.y); // four taps hide the blocks of a small level
    return 0.25 * (textureLod(behind, uv + rise, level) + textureLod(behind, uv - rise, level) +
                   textureLod(behind, uv + fall, level) + textureLod(behind, uv - fall, level));
}

vec4 shade(vec3 base_color)
{
    surface s = read_layered_surface(base_color);
    layers = read_layers(s);
    if (has(MODEL_SHADOWS)) {
        // Stepping off the surface keeps it from shadowing itself.
        vec3 face = unit(cross(dFdy(position), dFdx(position)));
        unshadowed = light_reaching(position + camera.shadow_radius * 0.008 * (face + camera.shadow_light), 0.003, 12);
    }
    vec3 emitted = read_emitted() * (has(MODEL_COAT) ? 1.0 - coat_reflectance() : 1.0);
    vec4 shaded = vec4(develop(add_lamps(s, lit_by_surroundings(s)) + emitted), 1.0);
    if (!has(MODEL_TRANSMISSION))
        return shaded;

    // What is behind has been developed already.
    float ior = max(material.ior, 1.0), spread = 0.025 * (ior - 1.0) * material.dispersion;
    vec4 through = seen_through(s, ior);
    if (has(MODEL_DISPERSION))
        through.rb = vec2(seen_through(s, max(ior - spread, 1.0)).r, seen_through(s, ior + spread).b);
    vec3 passing = layers.transmittance * (1.0 - fresnel_at(s, clamp(dot(s.normal, s.to_eye), 0.0, 1.0))) * uncovered(s);
    shaded.rgb += passing * through.rgb * (has(MODEL_UNBOUNDED) ? 1.0 : 1.0 - min(largest(shaded.rgb), 1.0));
    shaded.a = max(1.0 - dot(passing, vec3(1.0 / 3.0)) * (1.0 - through.a), min(largest(shaded.rgb), 1.0));
    return shaded;
}

void main()
{
    vec4 base = read_base_color();
    color = has(MODEL_UNLIT) ? vec4(base.rgb, 1.0) : shade(base.rgb);
    if (has(MODEL_BLENDED))
        color *= base.a;
    cut_out(base.a);
}
