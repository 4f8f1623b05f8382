#version 450
// Grows a blade of grass, or now and then a flower, from each seed.
#include "land.glsl"

layout(points) in;
layout(triangle_strip, max_vertices = 7) out;
layout(location = 0) in vec3 roots[];
layout(location = 1) in vec4 randoms[];
layout(location = 0) out vec3 world;
layout(location = 1) out vec3 albedo;

void main()
{
    vec3 root = roots[0];
    vec4 random = randoms[0];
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
