#version 450
#define ACCESS readonly
#include "demo/workloads/matrices.glsl"

layout(location = 0) out vec4 color;

void main()
{
    uvec2 at = uvec2(gl_FragCoord.xy) % N;
    color = vec4(vec3(0.5 + 0.02 * product[at.y * N + at.x]), 1.0);
}
