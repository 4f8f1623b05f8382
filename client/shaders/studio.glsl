// How a surface reflects a lamp, and the room that models are shown in. The room has a bright ceiling, a dark floor
// and a row of windows, so that metal has something to reflect. All is in view space.

struct surface {
    vec3 diffuse;
    vec3 reflectance; // seen head on
    float grazing;    // the reflectance at a grazing angle
    float roughness;
    float occlusion;
    vec3 normal;
    vec3 to_eye;
};

const vec3 CEILING = vec3(0.62, 0.66, 0.74);
const vec3 FLOOR = vec3(0.15, 0.135, 0.12);

float fifth_power(float x)
{
    return x * x * x * x * x;
}

// Schlick's Fresnel term. On a rough surface, facets hide one another and it stops short of white.
vec3 fresnel_at(surface s, float cosine)
{
    float gloss = 1.0 - s.roughness;
    return mix(s.reflectance, max(vec3(gloss * gloss * s.grazing), s.reflectance), fifth_power(1.0 - cosine));
}

// GGX with an approximate Smith term. A lamp's size widens the lobe, which also keeps highlights from sparkling.
// Both terms are multiplied by pi, so a lamp of colour 1 makes a white surface that faces it white.
vec3 lamp(surface s, vec3 direction, vec3 color, float size)
{
    vec3 halfway = normalize(direction + s.to_eye);
    float n_l = max(dot(s.normal, direction), 0.0);
    float n_v = max(dot(s.normal, s.to_eye), 0.02);
    float n_h = dot(s.normal, halfway);
    float alpha = s.roughness * s.roughness;
    float width = min(alpha * alpha + size * size, 1.0);
    float falloff = n_h * n_h * (width - 1.0) + 1.0;
    float lobe = 0.5 * width / (falloff * falloff * mix(2.0 * n_l * n_v + 0.01, n_l + n_v, alpha));
    vec3 fresnel = fresnel_at(s, dot(halfway, s.to_eye));
    return color * n_l * mix(s.diffuse, vec3(lobe), fresnel);
}

// The room in one direction, out of focus by `blur`, from 0 to 1.
vec3 room(vec3 direction, vec3 up, float blur)
{
    float height = dot(direction, up);
    float edge = 0.04 + 1.3 * blur;
    vec3 light = mix(FLOOR, CEILING, smoothstep(-edge, edge, height + 0.1));
    float band = smoothstep(-edge, edge, 0.2 - abs(height - 0.3));
    float panes = smoothstep(-edge, edge, 0.16 - abs(abs(direction.x + 0.1) - 0.62));
    return light + vec3(1.5, 1.45, 1.35) * (1.0 - 0.7 * blur) * band * panes;
}

// The room's light on a matt surface.
vec3 room_ambient(vec3 normal, vec3 up)
{
    return 0.7 * mix(FLOOR, CEILING, 0.5 + 0.5 * dot(normal, up));
}

vec3 room_light(surface s, vec3 up)
{
    float n_v = clamp(dot(s.normal, s.to_eye), 0.0, 1.0);
    float alpha = s.roughness * s.roughness;
    vec3 fresnel = fresnel_at(s, n_v) * (1.0 - 0.4 * alpha);
    vec3 mirrored = mix(reflect(-s.to_eye, s.normal), s.normal, alpha);
    vec3 ambient = room_ambient(s.normal, up);

    return s.occlusion * (fresnel * room(mirrored, up, alpha) + (1.0 - fresnel) * s.diffuse * ambient);
}

// Leaves colours as they are up to a knee, then rolls them off towards white.
vec3 tone_map(vec3 light)
{
    const float KNEE = 0.7;
    float peak = max(max(light.r, light.g), max(light.b, KNEE));
    float excess = peak - KNEE;
    float shown = KNEE + (1.0 - KNEE) * excess / (excess + 1.0 - KNEE);
    return mix(light * (shown / peak), vec3(shown), (peak - shown) / (peak - shown + 5.0));
}
