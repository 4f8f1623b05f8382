#version 450
// Flat shapes, whose positions run from 0 to 1 across the target.
layout(location = 0) in vec3 in_position;
layout(location = 3) in vec2 in_uv;
layout(location = 5) in vec4 in_color;

layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 tint;

void main()
{
    uv = in_uv;
    tint = in_color;
    gl_Position = vec4(2.0 * in_position.xy - 1.0, in_position.z, 1.0);
}
