#version 450
// Passes on the place of a vertex on the ground, for the stages that make the surface.
layout(location = 3) in vec2 in_uv;
layout(location = 0) out vec2 uv;

void main()
{
    uv = in_uv;
}
