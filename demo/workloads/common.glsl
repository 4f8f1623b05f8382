#include "client/glsl/bindings.h"

layout(std140, binding = BINDING_INPUTS) uniform tilewave_inputs {
    vec3 resolution;
    float time;
};

const vec3 TO_SUN = vec3(0.48, 0.8, 0.36);

mat2 turn(float angle)
{
    return mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
}

// The sun's orthographic view of the world within 12 units of the origin.
vec3 seen_from_sun(vec3 world)
{
    const vec3 right = vec3(0.6, 0.0, -0.8), up = cross(TO_SUN, right);
    return vec3(dot(world, right) / 12.0, -dot(world, up) / 12.0, 0.5 - dot(world, TO_SUN) / 30.0);
}

// The camera's view in perspective, from above at a slant.
vec4 seen_from_camera(vec3 world)
{
    vec3 seen = vec3(world.x, turn(0.9) * world.yz) - vec3(0.0, 0.0, 11.0);
    return vec4(2.4 * seen.x * resolution.y / resolution.x, -2.4 * seen.y, -seen.z - 1.0, -seen.z);
}

// The view of someone who stands on the ground, and looks along it.
const vec3 EYE = vec3(0.0, 1.7, 9.0);

vec4 seen_from_eye(vec3 world)
{
    vec3 seen = world - EYE;
    seen.yz = turn(0.15) * seen.yz;
    return vec4(1.7 * seen.x * resolution.y / resolution.x, -1.7 * seen.y, -seen.z - 0.2, -seen.z);
}
