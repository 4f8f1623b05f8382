// The environment, the shadow map and the exposure. It follows camera.glsl, flags.glsl and studio.glsl.

layout(binding = MODEL_ENVIRONMENT_TEXTURE) uniform sampler2D environment_map;
layout(binding = MODEL_SHADOW_TEXTURE) uniform sampler2DShadow shadow_map;

const float PI = 3.14159265;

vec3 to_world(vec3 direction)
{
    return direction * mat3(camera.view);
}

// The light of a matt white surface. See client/scene/environment.c.
vec3 environment_irradiance(vec3 normal)
{
    vec3 n = to_world(normal);
    vec3 light = camera.irradiance[0] + camera.irradiance[1] * n.x + camera.irradiance[2] * n.y + camera.irradiance[3] * n.z;
    light += camera.irradiance[4] * (n.x * n.y) + camera.irradiance[5] * (n.y * n.z) + camera.irradiance[6] * (n.z * n.x);
    light += camera.irradiance[7] * (3.0 * n.z * n.z - 1.0) + camera.irradiance[8] * (n.x * n.x - n.y * n.y);
    return max(light, 0.0);
}

// The light in a GGX lobe of that alpha. Each level is blurred over about one of its texels. The last level is as
// wide as a lobe of alpha 0.36, and a lobe of 1 is the irradiance.
vec3 environment_reflection(vec3 direction, float alpha)
{
    vec3 d = to_world(direction);
    vec2 uv = 0.5 + vec2(atan(d.x, 1e-20 - d.z) / (2.0 * PI), -atan(d.y, length(d.xz) + 1e-20) / PI);
    float level = log2(1.0 + 0.17 * alpha * float(textureSize(environment_map, 0).x));
    return mix(textureLod(environment_map, uv, level).rgb, environment_irradiance(direction), smoothstep(0.36, 1.0, alpha));
}

// The share of the shadow-casting light that reaches a point: percentage-closer filtering over a disc of that
// radius, in the map's coordinates. The taps lie on a sunflower spiral.
float light_reaching(vec3 point, float radius, int taps)
{
    const mat2 GOLDEN_TURN = mat2(-0.7373689, 0.6754903, -0.6754903, -0.7373689);
    vec3 at = (camera.to_shadow * vec4(point, 1.0)).xyz;
    vec2 spoke = vec2(radius, 0.0);
    float sum = 0.0;
    for (int i = 0; i < taps; i++, spoke = GOLDEN_TURN * spoke) {
        vec2 uv = 0.5 + 0.5 * at.xy + spoke * sqrt((float(i) + 0.5) / float(taps));
        sum += textureLod(shadow_map, vec3(uv, min(at.z, 0.9999)), 0.0);
    }
    return sum / float(taps);
}

vec3 develop(vec3 light)
{
    light *= has(MODEL_EXPOSED) ? camera.exposure : 1.0;
    return has(MODEL_UNBOUNDED) ? light : tone_map(light);
}
