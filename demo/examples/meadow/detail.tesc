#version 450
// Divides near patches finely. An edge's level depends on its middle alone, so neighbours agree and leave no crack.
#include "land.glsl"

layout(vertices = 4) out;
layout(location = 0) in vec2 corner[];
layout(location = 0) out vec2 control[];

float level_between(int a, int b)
{
    return detail / (1.0 + 0.6 * distance(0.5 * (corner[a] + corner[b]), cameraPosition.xz));
}

void main()
{
    control[gl_InvocationID] = corner[gl_InvocationID];
    if (gl_InvocationID == 0) {
        gl_TessLevelOuter[0] = level_between(0, 2);
        gl_TessLevelOuter[1] = level_between(0, 1);
        gl_TessLevelOuter[2] = level_between(1, 3);
        gl_TessLevelOuter[3] = level_between(2, 3);
        gl_TessLevelInner[0] = gl_TessLevelInner[1] = level_between(0, 3);
    }
}
