// The functions that a GPU has approximate instructions for.
#version 450
layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Input { uint source[]; };
layout(binding = 1) buffer Output { float result[]; };

void main()
{
    uint at = gl_GlobalInvocationID.x * 6u;
    vec2 v = unpackSnorm2x16(source[gl_GlobalInvocationID.x]);
    float x = v.x * 10.0, positive = abs(x) + 0.1;
    result[at++] = inversesqrt(positive);
    result[at++] = exp2(x);
    result[at++] = log2(positive);
    result[at++] = sin(x);
    result[at++] = cos(x);
    result[at++] = pow(positive, v.y * 3.0);
}
