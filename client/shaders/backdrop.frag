#version 450
// What is behind a model by default.
#include "client/shaders/wall.glsl"

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main()
{
    color = vec4(wall(uv), 1.0);
}
