// Thirty-two coloured lights circle seven spheres on a tiled floor. Each pixel loops over them all, adding a
// microfacet highlight, a soft shadow and the glow of the air. Drag the mouse to orbit.

const int LIGHTS = 32;
const int SPHERES = 7;
const float TAU = 6.2831853;
const float FAR = 60.0;

struct Surface {
    vec3 position, normal;
    vec3 diffuse, reflectance;
    float roughness;
    vec4 blocker; // the sphere that casts this point's shadows
};

vec4 sphere(int i)
{
    float angle = TAU * float(i) / float(SPHERES - 1) + 0.35;
    return i == 0 ? vec4(0.0, 1.15, 0.0, 1.15) : vec4(2.9 * cos(angle), 0.55, 2.9 * sin(angle), 0.55);
}

// The lights lie on a sunflower spiral, the inner ones higher and quicker.
vec3 light_position(float i)
{
    float share = (i + 0.5) / float(LIGHTS);
    float angle = 2.399963 * i + iTime * (0.45 - 0.3 * share);
    float radius = 1.45 + 4.5 * share;
    float bob = 0.5 + 0.5 * sin(1.7 * i + 0.8 * iTime);
    return vec3(radius * cos(angle), 0.22 + bob * bob * (2.3 - 1.5 * share), radius * sin(angle));
}

vec3 light_color(float i)
{
    vec3 ramp = clamp(abs(fract(0.381966 * i + vec3(0.1, 0.7667, 0.4333)) * 6.0 - 3.0) - 1.0, 0.0, 1.0);
    return (0.04 + ramp * ramp) * vec3(1.0, 0.62, 0.95);
}

Surface floor_at(vec3 p, float distance_from_eye)
{
    // Hexagons: the nearer centre of two interleaved rectangular grids.
    const vec2 CELL = vec2(0.9, 1.5588457);
    vec2 a = mod(p.xz, CELL) - 0.5 * CELL, b = mod(p.xz + 0.5 * CELL, CELL) - 0.5 * CELL;
    vec2 offset = dot(a, a) < dot(b, b) ? a : b;
    float edge = 0.45 - max(abs(offset.x), dot(abs(offset), vec2(0.5, 0.8660254)));
    float tile = smoothstep(0.004, 0.012 + 0.003 * distance_from_eye, edge);
    vec2 tilt = offset * (0.05 + 0.5 * smoothstep(-0.06, 0.0, -edge) * tile);
    return Surface(p, normalize(vec3(tilt.x, 1.0, tilt.y)), vec3(0.02 + 0.13 * tile), vec3(0.07 * tile),
                   mix(0.7, 0.27, tile), vec4(0.0));
}

Surface sphere_at(vec3 p, int i)
{
    bool metal = i % 2 == 0;
    vec3 tint = i == 0 ? vec3(0.9, 0.88, 0.85) : vec3(1.0, 0.72, 0.32);
    return Surface(p, normalize(p - sphere(i).xyz), metal ? 0.05 * tint : vec3(0.75), metal ? tint : vec3(0.05),
                   i == 0 ? 0.2 : metal ? 0.33 : 0.25, vec4(0.0));
}

Surface trace(vec3 origin, vec3 ray, out float t)
{
    t = ray.y < 0.0 ? min(-origin.y / ray.y, FAR) : FAR;
    int hit = -1;
    for (int i = 0; i < SPHERES; i++) {
        vec4 s = sphere(i);
        float along = dot(s.xyz - origin, ray);
        vec3 miss = origin + along * ray - s.xyz;
        float inside = s.w * s.w - dot(miss, miss);
        if (inside > 0.0 && along - sqrt(inside) < t) {
            t = along - sqrt(inside);
            hit = i;
        }
    }
    vec3 p = origin + t * ray;
    Surface surface;
    if (hit < 0)
        surface = floor_at(p, t);
    else
        surface = sphere_at(p, hit);

    // Every sphere darkens what lies near it, and the one that looms largest also casts shadows there.
    float largest = 0.0, open = 1.0;
    for (int i = 0; i < SPHERES; i++) {
        vec4 s = sphere(i);
        float looming = i == hit ? 0.0 : s.w * s.w / dot(s.xyz - p, s.xyz - p);
        open *= 1.0 - looming * max(dot(surface.normal, normalize(s.xyz - p)), 0.0);
        if (looming > largest) {
            largest = looming;
            surface.blocker = s;
        }
    }
    // Shadows fade out before another sphere takes over, so that no seam shows.
    surface.blocker.w *= smoothstep(0.08, 0.5, largest);
    surface.diffuse *= open;
    return surface;
}

vec3 reflected(Surface s, vec3 to_eye, vec3 light)
{
    vec3 offset = light - s.position;
    float distance_squared = dot(offset, offset);
    vec3 to_light = offset * inversesqrt(distance_squared), halfway = normalize(to_light + to_eye);
    float n_l = max(dot(s.normal, to_light), 0.0), n_v = max(dot(s.normal, to_eye), 0.02);
    float n_h = dot(s.normal, halfway), alpha = s.roughness * s.roughness;

    float falloff = n_h * n_h * (alpha * alpha - 1.0) + 1.0;
    float lobe = 0.5 * alpha * alpha / (falloff * falloff * mix(2.0 * n_l * n_v, n_l + n_v, alpha));
    float grazing = 1.0 - dot(halfway, to_eye), grazing_squared = grazing * grazing;
    vec3 fresnel = mix(s.reflectance, vec3(0.6), grazing_squared * grazing_squared * grazing);

    vec3 to_blocker = s.blocker.xyz - s.position;
    vec3 miss = to_blocker - offset * clamp(dot(to_blocker, offset) / distance_squared, 0.0, 1.0);
    float lit = smoothstep(0.6, 1.1, dot(miss, miss) / (s.blocker.w * s.blocker.w + 1e-4));
    return (s.diffuse + fresnel * lobe) * n_l * lit / (distance_squared * (1.0 + 0.1 * distance_squared) + 0.03);
}

// A bright core and a wide halo, both hidden by whatever the ray meets first.
float glow(vec3 origin, vec3 ray, float t, vec3 light)
{
    float along = dot(light - origin, ray);
    vec3 miss = origin + along * ray - light;
    float near = 1.0 / (dot(miss, miss) + 0.0006);
    return (0.0035 + 0.00002 * near) * near * smoothstep(-0.3, 0.3, t - along);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord)
{
    vec2 screen = (2.0 * fragCoord - iResolution.xy) / iResolution.y;
    vec2 look = iMouse.z != 0.0 ? iMouse.xy / iResolution.xy - 0.5 : vec2(0.0);
    float bearing = 0.05 * iTime - TAU * look.x;
    vec3 origin = vec3(8.2 * sin(bearing), 3.3 - 5.0 * look.y, 8.2 * cos(bearing));
    vec3 forward = normalize(vec3(0.0, 0.55, 0.0) - origin);
    vec3 right = normalize(cross(forward, vec3(0, 1, 0)));
    vec3 ray = normalize(screen.x * right + screen.y * cross(right, forward) + 2.7 * forward);

    float t;
    Surface surface = trace(origin, ray, t);
    vec3 color = mix(vec3(0.003, 0.004, 0.01), surface.diffuse * vec3(0.02, 0.025, 0.05), exp(-0.05 * t));
    for (int i = 0; i < LIGHTS; i++) {
        vec3 light = light_position(float(i));
        color += light_color(float(i)) * (0.75 * reflected(surface, -ray, light) + glow(origin, ray, t, light));
    }

    color *= 1.0 - 0.12 * dot(screen, screen) / (1.0 + 0.1 * dot(screen, screen));
    fragColor = vec4(pow(1.0 - exp(-1.4 * max(color, 0.0)), vec3(1.0 / 2.0)), 1.0);
}
