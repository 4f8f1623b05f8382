#version 450
// Divides each edge by its length on the screen.
#include "demo/workloads/ground.glsl"

layout(vertices = 3) out;
layout(location = 0) in vec2 in_uv[];
layout(location = 0) out vec2 uv[];

vec2 on_screen(vec2 place)
{
    vec3 normal;
    vec4 clip = seen_from_camera(ground_at(place, normal));
    return 0.5 * resolution.xy * clip.xy / clip.w;
}

void main()
{
    const float PIXELS_IN_SEGMENT = 4.0;
    uv[gl_InvocationID] = in_uv[gl_InvocationID];
    vec2 edge = on_screen(in_uv[(gl_InvocationID + 1) % 3]) - on_screen(in_uv[(gl_InvocationID + 2) % 3]);
    gl_TessLevelOuter[gl_InvocationID] = max(length(edge) / PIXELS_IN_SEGMENT, 1.0);
    barrier();
    if (gl_InvocationID == 0)
        gl_TessLevelInner[0] = (gl_TessLevelOuter[0] + gl_TessLevelOuter[1] + gl_TessLevelOuter[2]) / 3.0;
}
