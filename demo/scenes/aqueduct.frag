// An aqueduct across a lake at sunset, ray marched, with soft shadows and a second march for the reflection.
// Drag the mouse to look around.

const vec3 SUN = normalize(vec3(-0.30, 0.105, 0.95));
const vec3 SUNLIGHT = vec3(3.4, 1.75, 0.72);
const float TOP = 11.6;
const float FAR = 190.0;

// An integer hash, which unlike fract(sin(x)) is the same on every driver.
float hash(vec2 cell)
{
    uvec2 c = uvec2(ivec2(cell) + 4096);
    uint h = (c.x * 0x9e3779b1u) ^ (c.y * 0x85ebca77u);
    h = (h ^ (h >> 15)) * 0x2c1b3c6du;
    return float(h >> 8) / 16777216.0;
}

float noise(vec2 p)
{
    vec2 cell = floor(p), f = p - cell;
    f = f * f * (3.0 - 2.0 * f);
    return mix(mix(hash(cell), hash(cell + vec2(1, 0)), f.x),
               mix(hash(cell + vec2(0, 1)), hash(cell + vec2(1, 1)), f.x), f.y);
}

float rough_noise(vec2 p)
{
    float sum = 0.0, weight = 0.54;
    for (int octave = 0; octave < 4; octave++) {
        sum += weight * noise(p);
        p = mat2(1.7, 1.1, -1.1, 1.7) * p;
        weight *= 0.5;
    }
    return sum;
}

// One storey runs along z: a wall with a row of round-headed openings, under a cornice.
float storey(vec3 p, float base, float height, float half_depth, float bay)
{
    float along = (fract(p.z / bay) - 0.5) * bay, up = p.y - base, across = abs(p.x) - half_depth;
    float radius = 0.37 * bay, spring = height - 0.52 * bay;
    float opening = length(vec2(along, max(up - spring, 0.0))) - radius;
    float impost = 0.06 * smoothstep(-0.2, -0.08, -abs(up - spring));
    float wall = max(max(across, -opening) - impost, abs(up - 0.5 * height) - 0.5 * height);
    return min(wall, max(across - 0.16, abs(up - height) - 0.11));
}

float aqueduct(vec3 p)
{
    float lower = storey(p, -1.0, 6.4, 1.05, 6.0);
    float middle = storey(p, 5.4, 3.9, 0.75, 3.0);
    return min(min(lower, middle), storey(p, 9.3, 2.1, 0.5, 1.5));
}

// The distance to the stone, or FAR. Only the stretch of the ray inside the structure's slab is marched.
float march(vec3 origin, vec3 ray)
{
    vec2 sides = (vec2(-1.3, 1.3) - origin.x) / ray.x;
    float t = max(min(sides.x, sides.y), 0.0);
    float end = min(max(sides.x, sides.y), ((ray.y > 0.0 ? TOP : 0.0) - origin.y) / ray.y);
    for (int i = 0; i < 64 && t < min(end, FAR); i++) {
        float d = aqueduct(origin + t * ray);
        if (d < 0.0004 * t)
            return t;
        t += d;
    }
    return FAR;
}

float sun_visibility(vec3 p)
{
    float visible = 1.0, t = 0.08;
    for (int i = 0; i < 16 && visible > 0.01 && abs(p.x + t * SUN.x) < 1.6; i++) {
        float d = aqueduct(p + t * SUN);
        visible = min(visible, 14.0 * d / t);
        t += clamp(d, 0.08, 2.0);
    }
    return smoothstep(0.0, 1.0, visible);
}

vec3 haze(vec3 ray)
{
    float toward = max(dot(ray, SUN), 0.0), height = max(ray.y, 0.0);
    vec3 horizon = mix(vec3(0.42, 0.27, 0.33), vec3(1.25, 0.5, 0.17), pow(toward, 5.0));
    vec3 color = mix(vec3(0.035, 0.1, 0.27), horizon, exp(-5.0 * height));
    return color + vec3(1.3, 0.7, 0.25) * pow(toward, 90.0);
}

vec3 sky(vec3 ray)
{
    float toward = max(dot(ray, SUN), 0.0);
    vec3 air = haze(ray), color = air + vec3(14.0, 10.0, 5.0) * smoothstep(0.9994, 0.9997, toward);

    vec2 overhead = ray.xz / (ray.y + 0.09);
    float cloud = smoothstep(0.47, 0.8, rough_noise(overhead * vec2(0.8, 1.5) + 0.03 * iTime));
    vec3 lit = mix(vec3(0.5, 0.24, 0.27), vec3(1.7, 0.75, 0.3), pow(toward, 7.0));
    color = mix(color, lit, 0.8 * cloud * smoothstep(0.04, 0.2, ray.y));

    float bearing = atan(ray.x, ray.z);
    for (int range = 0; range < 2; range++) {
        float near = float(range);
        float ridge = (0.105 - 0.055 * near) * rough_noise(vec2(bearing * (5.0 + 3.0 * near), 7.3 * near));
        vec3 slope = mix(air, vec3(0.07, 0.055, 0.11), 0.5 + 0.27 * near);
        color = mix(color, slope, smoothstep(-0.0008, 0.0008, ridge - ray.y));
    }
    return color;
}

vec3 stone(vec3 p, vec3 ray, float distance_from_eye)
{
    const vec2 E = vec2(0.004, -0.004);
    vec3 normal = normalize(E.xyy * aqueduct(p + E.xyy) + E.yyx * aqueduct(p + E.yyx) +
                            E.yxy * aqueduct(p + E.yxy) + E.xxx * aqueduct(p + E.xxx));

    vec2 course = vec2(1.1 * (p.z + p.x), 2.3 * p.y);
    course.x += 0.5 * floor(course.y);
    vec2 joint = abs(fract(course) - 0.5);
    float mortar = smoothstep(0.42, 0.5, max(joint.x - 0.025, joint.y)) * exp(-0.03 * distance_from_eye);
    vec3 albedo = mix(vec3(0.46, 0.32, 0.2), vec3(0.62, 0.5, 0.36), hash(floor(course)));
    albedo *= (0.55 + 0.8 * rough_noise(course * vec2(1.6, 0.5))) * (1.0 - 0.55 * mortar);
    albedo *= mix(vec3(0.3, 0.38, 0.28), vec3(1.0), smoothstep(0.1, 0.9, p.y));

    float open = 0.35 + 0.3 * aqueduct(p + 0.25 * normal) / 0.25 + 0.35 * aqueduct(p + 0.9 * normal) / 0.9;
    vec3 light = open * (vec3(0.2, 0.19, 0.27) + vec3(0.04, 0.08, 0.14) * normal.y);
    light += open * vec3(0.42, 0.2, 0.08) * (0.45 - 0.45 * normal.y + 0.3 * normal.z);
    float facing = dot(normal, SUN);
    if (facing > 0.0)
        light += SUNLIGHT * facing * sun_visibility(p + 0.02 * normal);
    return mix(haze(ray), albedo * light, exp(-0.00009 * distance_from_eye * distance_from_eye));
}

vec3 water_normal(vec2 p, float distance_from_eye)
{
    vec2 slope = vec2(0.0), wave = vec2(0.5, 0.9);
    for (int i = 0; i < 6; i++) {
        // GPUs disagree on the cos of a large angle, and that far away the water is flat.
        float phase = clamp(dot(p, wave), -8000.0, 8000.0);
        slope += normalize(wave) * cos(phase + 1.7 * slope.x + iTime * (0.8 + 0.3 * float(i)));
        wave = mat2(-0.9, 1.2, -1.2, -0.9) * wave;
    }
    slope *= 0.011 / (1.0 + 0.002 * distance_from_eye * distance_from_eye);
    return normalize(vec3(slope.x, 1.0, slope.y));
}

void mainImage(out vec4 fragColor, in vec2 fragCoord)
{
    vec2 screen = (2.0 * fragCoord - iResolution.xy) / iResolution.y;
    vec2 look = iMouse.z != 0.0 ? iMouse.xy / iResolution.xy - 0.5 : vec2(0.0);
    vec3 origin = vec3(-13.0, 1.9, 0.6 * iTime + 1.0);
    vec3 forward = normalize(vec3(sin(0.2 + 3.0 * look.x), 0.13 + look.y, cos(0.2 + 3.0 * look.x)));
    vec3 right = normalize(cross(vec3(0, 1, 0), forward));
    vec3 ray = normalize(screen.x * right + screen.y * cross(forward, right) + 1.75 * forward);

    // The first round follows the eye's ray, and the second its reflection in the lake.
    vec3 color = vec3(0.0), carried = vec3(1.0);
    float travelled = 0.0;
    for (int bounce = 0; bounce < 2; bounce++) {
        float t = march(origin, ray);
        if (t < FAR || ray.y >= 0.0) {
            color += carried * (t < FAR ? stone(origin + t * ray, ray, travelled + t) : sky(ray));
            break;
        }
        travelled = -origin.y / ray.y;
        origin += travelled * ray;
        vec3 normal = water_normal(origin.xz, travelled);
        float fresnel = 0.12 + 0.88 * pow(1.0 - abs(dot(normal, ray)), 4.0);
        color = (1.0 - fresnel) * vec3(0.006, 0.022, 0.032);
        carried = fresnel * vec3(0.85, 0.92, 1.0);
        ray = reflect(ray, normal);
        ray.y = max(ray.y, 0.001);
    }

    color *= 1.0 - 0.07 * dot(screen, screen);
    color = 1.0 - exp(-1.5 * color);
    fragColor = vec4(pow(color, vec3(1.0 / 2.0)), 1.0);
}
