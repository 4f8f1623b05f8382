// 8-bit and 16-bit arithmetic.
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Input { uint source[]; };
layout(binding = 1) buffer Output { uint result[]; };

void main()
{
    uint id = gl_GlobalInvocationID.x, at = id * 4u;
    u8vec4 bytes = unpack8(source[id]);
    i16vec2 halves = unpack16(int(source[id + 300u]));
    result[at++] = pack32(bytes * bytes.yzwx + u8vec4(200));
    result[at++] = pack32(max(bytes, bytes.wzyx) >> u8vec4(1, 2, 3, 4));
    result[at++] = uint(pack32(halves * halves.yx - (halves >> int16_t(3))));
    result[at++] = uint(int(min(halves.x, halves.y)) + int(int8_t(bytes.x)));
}
