#version 450
// One triangle over half of 8x8. A line says what must be found on it, and how often.
layout(location = 0) out vec3 partial;
layout(location = 1) out float sometimes;
layout(location = 2) out float inside;
layout(location = 3) out vec2 half_read;

void main()
{
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    partial.xy = corner;
    half_read.x = min(inversesqrt(corner.x), 1.0);     // domain 2
    if (gl_VertexIndex > 0)
        sometimes = 1.0;
    inside = 0.95 - corner.x - corner.y;
    gl_Position = vec4(1.9 * corner - 1.0, 0.0, 1.0);
    inside += 0.05;
}
