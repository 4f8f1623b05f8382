// 16-bit floats and packed formats.
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Input { uint source[]; };
layout(binding = 1) buffer Output { uint result[]; };

void main()
{
    uint id = gl_GlobalInvocationID.x, at = id * 8u;
    vec4 v = unpackSnorm4x8(source[id]) * 1.25;
    f16vec2 h = f16vec2(v.xy * 100.0), g = f16vec2(v.zw);
    result[at++] = packFloat2x16(h * g + h.yx);
    result[at++] = packFloat2x16(h / (abs(g) + 0.5hf));
    result[at++] = packHalf2x16(v.xy * v.zw * 1e-3);
    result[at++] = packUnorm4x8(v);
    result[at++] = packSnorm2x16(v.zw);
    result[at++] = floatBitsToUint(unpackHalf2x16(source[id] & 0xbfffbfffu).y);
}
