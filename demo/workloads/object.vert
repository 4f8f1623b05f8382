#version 450
// A mesh in a world that turns slowly, seen from above at a slant, from the ground or from the sun.
#include "demo/workloads/common.glsl"

layout(constant_id = 0) const bool FROM_SUN = false;
layout(constant_id = 2) const bool FROM_EYE = false;

layout(push_constant) uniform placement {
    mat4 model;
    mat3 for_normals;
};

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 3) in vec2 in_uv;

layout(location = 0) out vec2 uv;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec3 world;

void main()
{
    mat2 spin = turn(0.3 + 0.1 * time);
    world = (model * vec4(in_position, 1.0)).xyz;
    world.xz = spin * world.xz;
    normal = for_normals * in_normal;
    normal.xz = spin * normal.xz;
    uv = in_uv;

    gl_Position = FROM_SUN ? vec4(seen_from_sun(world), 1.0) : FROM_EYE ? seen_from_eye(world) : seen_from_camera(world);
}
