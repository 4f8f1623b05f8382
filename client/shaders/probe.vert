#version 450
// Takes positions in clip space.

layout(location = 0) in vec3 position;
layout(location = 0) out mediump float ramp; // its left end is not an fp16

void main()
{
    gl_Position = vec4(position, 1.0);
    ramp = position.x < 0.0 ? -2049.0 : 2048.0;
}
