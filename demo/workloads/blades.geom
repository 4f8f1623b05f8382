#version 450
// Stands a bent blade of three triangles on each triangle of the ground.
#include "demo/workloads/ground.glsl"

layout(triangles) in;
layout(triangle_strip, max_vertices = 5) out;
layout(location = 0) in vec2 corners[];
layout(location = 0) out vec2 uv;
layout(location = 1) out vec3 normal;

void main()
{
    vec2 place = (corners[0] + corners[1] + corners[2]) / 3.0;
    vec3 up, root = ground_at(place, up);
    vec2 across = 0.012 * turn(float(gl_PrimitiveIDIn % 7))[0];
    for (int i = 0; i < 5; i++) {
        float along = float(i / 2) / 2.0, side = (float(i % 2) * 2.0 - 1.0) * (1.0 - along);
        vec3 offset = 0.15 * along * up + vec3(across.x * side + 0.05 * along * along, 0.0, across.y * side);
        uv = vec2(place.x, along);
        normal = up;
        gl_Position = seen_from_camera(root + offset);
        EmitVertex();
    }
}
