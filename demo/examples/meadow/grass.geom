#version 450
// Grows a blade of grass, or now and then a flower, on each triangle that the tessellator has made.
#include "land.glsl"

layout(triangles) in;
layout(triangle_strip, max_vertices = 7) out;
layout(location = 0) in vec3 ground[];
layout(location = 0) out vec3 world;
layout(location = 1) out vec3 albedo;

// Four numbers from 0 to 1. An integer hash gives the same ones on every device.
vec4 random_at(vec2 place)
{
    uvec2 cell = uvec2(ivec2(floor(place * 61.7 + 0.37)) + 4096);
    uint bits = cell.x * 0x9e3779b1u + cell.y * 0x85ebca6bu;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    return unpackUnorm4x8(bits ^ bits >> 13);
}

void main()
{
    vec3 middle = (ground[0] + ground[1] + ground[2]) / 3.0;
    vec4 random = random_at(middle.xz);
    vec3 root = mix(middle, mix(ground[0], ground[1], random.x), random.y);
    float width = 0.008 + 0.0022 * distance(root, cameraPosition), height = 0.22 + 0.25 * random.z;
    vec3 lean = vec3(0.3 * random.x + 0.12 * sin(0.8 * root.x + root.z), 0.0, 0.2 * random.y - 0.1);
    bool is_flower = random.w > 0.965;
    vec3 tip = is_flower ? mix(vec3(1.0, 0.85, 0.2), vec3(0.95, 0.25, 0.2), step(0.6, random.x))
                         : mix(vec3(0.38, 0.6, 0.14), vec3(0.66, 0.7, 0.28), random.w);
    for (int i = 0; i < 7; i++) {
        float along = float(i / 2) / 3.0, side = float(i % 2) * 2.0 - 1.0;
        float spread = is_flower && i / 2 == 2 ? 2.2 : 1.0 - along;
        world = root + height * (vec3(0.0, along, 0.0) + along * along * lean) + vec3(side * width * spread, 0.0, 0.0);
        albedo = mix(vec3(0.1, 0.22, 0.05), tip, is_flower ? step(0.5, along) : along);
        gl_Position = modelViewProjectionMatrix * vec4(world, 1.0);
        EmitVertex();
    }
}
