// Bit fields, counts, carries and wide products.
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Input { uint source[]; };
layout(binding = 1) buffer Output { uint result[]; };

void main()
{
    uint id = gl_GlobalInvocationID.x, at = id * 12u, x = source[id], y = source[id + 500u], high, low;
    result[at++] = uint(bitCount(x));
    result[at++] = bitfieldReverse(x);
    result[at++] = uint(findLSB(x << id) + 64 * findMSB(int(x) >> id % 32u));
    result[at++] = bitfieldExtract(x, int(y % 16u), int(id % 16u));
    result[at++] = uint(bitfieldExtract(int(x), 5, 9));
    result[at++] = bitfieldInsert(x, y, int(id % 20u), 7);
    result[at++] = uaddCarry(x, y, high) + high;
    umulExtended(x, y, high, low);
    result[at++] = high ^ low;
    result[at++] = uint(clamp(abs(int(x)), 1000, max(int(y), 1000)));
}
