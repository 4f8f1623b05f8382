#version 450
// The corners of 16 by 16 square patches, made from the vertex's number alone.
layout(location = 0) out vec2 corner;

void main()
{
    int square = gl_VertexIndex / 4;
    ivec2 cell = ivec2(square % 16 + gl_VertexIndex % 2, square / 16 + gl_VertexIndex / 2 % 2);
    corner = vec2(cell) * vec2(2.25, 1.5) - vec2(18.0, 16.0);
}
