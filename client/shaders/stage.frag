#version 450
// What is behind a model that has a background, an environment or shadows. The ground is only seen by the shadow on it.
#include "client/shaders/camera.glsl"
#include "client/shaders/flags.glsl"
#include "client/shaders/studio.glsl"
#include "client/shaders/stage.glsl"
#include "client/shaders/wall.glsl"

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color; // with alpha multiplied in

float ground_shadow(vec3 eye, vec3 ray)
{
    float height = dot(camera.ground, vec4(eye, 1.0)), descent = -dot(camera.ground.xyz, ray);
    vec3 point = eye + ray * (height / max(descent, 1e-6));
    vec2 in_map = (camera.to_shadow * vec4(point, 1.0)).xy;
    if (height <= 0.0 || descent <= 1e-6 || dot(in_map, in_map) > 1.0)
        return 0.0;
    return 0.7 * (1.0 - light_reaching(point, 0.012, 48));
}

void main()
{
    vec2 across = (2.0 * uv - 1.0) / vec2(camera.projection[0][0], camera.projection[1][1]);
    bool orthographic = camera.projection[3][3] != 0.0;
    vec3 ray = orthographic ? vec3(0.0, 0.0, -1.0) : normalize(vec3(across, -1.0));
    if (has(MODEL_NO_BACKGROUND))
        color = vec4(0.0);
    else if (has(MODEL_PLAIN_BACKGROUND))
        color = vec4(camera.background, 1.0);
    else
        color = vec4(has(MODEL_ENVIRONMENT) ? develop(environment_reflection(ray, 0.0)) : wall(uv), 1.0);
    if (has(MODEL_SHADOWS))
        color = mix(color, vec4(0.0, 0.0, 0.0, 1.0), ground_shadow(vec3(orthographic ? across : vec2(0.0), 0.0), ray));
}
