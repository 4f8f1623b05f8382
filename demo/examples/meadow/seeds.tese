#version 450
// Sows a seed near each point of a patch, at a place that the point's number in the patch decides.
#include "land.glsl"

layout(quads, equal_spacing, point_mode) in;
layout(location = 0) in vec2 control[];
layout(location = 0) out vec3 root;
layout(location = 1) out vec4 random;

void main()
{
    vec2 counts = ceil(min(vec2(gl_TessLevelInner[0], gl_TessLevelInner[1]), 64.0));
    uvec2 cell = uvec2(gl_TessCoord.xy * counts + 0.3);
    // An integer hash gives the same numbers on every device.
    uint bits = (cell.x + 97u * uint(gl_PrimitiveID)) * 0x9e3779b1u + cell.y * 0x85ebca6bu;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    random = unpackUnorm4x8(bits ^ bits >> 13);

    vec2 place = mix(control[0], control[3], gl_TessCoord.xy + (random.xy - 0.5) / counts);
    root = vec3(place.x, height_at(place), place.y);
}
