// Each transcendental function.
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Input { uint source[]; };
layout(binding = 1) buffer Output { uint result[]; };

float unit(uint x)
{
    return float(x >> 8) / 16777216.0;
}

void main()
{
    uint id = gl_GlobalInvocationID.x, at = id * 12u;
    float x = unit(source[id]) * 20.0 - 10.0, y = unit(source[id + 300u]);
    float values[12] = {sin(x), cos(x), tan(x), exp(x), log(y), pow(y, x),
                        inversesqrt(y), asin(y), acos(y), atan(x, y), tanh(x), exp2(x)};
    for (int i = 0; i < 12; i++)
        result[at++] = floatBitsToUint(values[i]);
}
