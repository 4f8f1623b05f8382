// 64-bit arithmetic.
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Input { uint source[]; };
layout(binding = 1) buffer Output { uint result[]; };

void main()
{
    uint id = gl_GlobalInvocationID.x, at = id * 8u;
    uint64_t x = pack64(uvec2(source[id], source[id + 300u])), y = x * 0x9e3779b97f4a7c15ul >> (id % 64u);
    uint64_t values[4] = {x + y, x / (y | 1ul), uint64_t(int64_t(x) >> (id % 64u)), min(x, y) - uint64_t(float(y) * 0.25)};
    for (int i = 0; i < 4; i++) {
        result[at++] = uint(values[i]);
        result[at++] = uint(values[i] >> 32);
    }
}
