#version 450
// Only two of the tint's three components are written. The third is whatever the GPU had there.
layout(location = 0) out vec3 tint;

void main()
{
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0;
    tint.rg = corner;
    gl_Position = vec4(2.0 * corner - 1.0, 0.0, 1.0);
}
