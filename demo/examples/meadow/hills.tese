#version 450
// Lifts each point of a patch onto the hills.
#include "land.glsl"

layout(quads, equal_spacing) in;
layout(location = 0) in vec2 control[];
layout(location = 0) out vec3 world;
layout(location = 1) out vec3 albedo;

void main()
{
    vec2 place = mix(mix(control[0], control[1], gl_TessCoord.x), mix(control[2], control[3], gl_TessCoord.x),
                     gl_TessCoord.y);
    world = vec3(place.x, height_at(place), place.y);
    albedo = vec3(0.13, 0.24, 0.07);
    gl_Position = modelViewProjectionMatrix * vec4(world, 1.0);
}
