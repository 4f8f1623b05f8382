// Floats of any bits: NaNs, infinities, denormals and zeros.
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Input { uint source[]; };
layout(binding = 1) buffer Output { uint result[]; };

const uint masks[4] = {0xffffffffu, 0x80000000u, 0x807fffffu, 0xff800000u};

float pick(uint x)
{
    return uintBitsToFloat((x % 5u == 0u ? x | 0x7f800000u : x) & masks[x >> 3 & 3u]);
}

void main()
{
    uint id = gl_GlobalInvocationID.x, at = id * 16u;
    float x = pick(source[id]), y = pick(source[id + 300u]);
    float values[12] = {x + y, x * y, x / y, fma(x, y, x), min(x, y), max(x, y),
                        sqrt(x), floor(x), roundEven(x), ceil(y), sign(x), mod(x, y)};
    for (int i = 0; i < 12; i++)
        result[at++] = floatBitsToUint(values[i]);
    result[at++] = uint(x);
    result[at++] = uint(int(y));
    result[at++] = uint(x < y) + 2u * uint(x != y) + 4u * uint(isnan(x)) + 8u * uint(isinf(y));
}
