#version 450
// Finds out what a device does where Vulkan leaves a choice. The arguments come at run time, so that the answer
// is the device's and not that of its compiler's constant folder.

#include "client/glsl/bindings.h"
#include "client/shaders/probe.h"
#include "client/shaders/probe_answer.glsl"

precision highp float;
precision highp int;

layout(location = 0) in mediump float ramp;

layout(constant_id = 0) const int probe = 0;
layout(binding = 0) uniform sampler2D corner; // 2x2, white but for the first texel
layout(binding = 1) uniform mediump sampler2D mediump_corner;
layout(binding = 2) uniform sampler2D written;
layout(binding = BINDING_MATERIAL) uniform Arguments {
    vec4 arguments[PROBE_COLUMNS];
};

float mediump_sum(mediump float x, mediump float y)
{
    mediump float sum = x + y;
    return sum;
}

int mediump_square(mediump int x)
{
    mediump int square = x * x;
    return square;
}

float sample_as_mediump(vec2 at)
{
    return textureLod(mediump_corner, at, 1.0).r;
}

float maybe_unwritten(bool writes, float value)
{
    float variable;
    if (writes)
        variable = value;
    return variable;
}

float slope_past_discard(float right, float scale)
{
    if (right > 0.0)
        discard;
    return dFdx(right * scale);
}

float ask(vec4 a)
{
    vec2 in_quad = vec2(ivec2(gl_FragCoord.xy) & 1);
    switch (probe) {
    case PROBE_PRODUCT:         return a.x * a.y;
    case PROBE_MULTIPLY_ADD:    return a.x * a.y + a.z;
    case PROBE_MEDIUMP_SUM:     return mediump_sum(a.x, a.y);
    case PROBE_DERIVATIVE:      return abs(dFdyFine(dFdx(in_quad.x * in_quad.y * a.x))); // do the rows differ?
    case PROBE_SINE:            return sin(a.x);
    case PROBE_POWER:           return pow(a.x, a.y);
    case PROBE_TANH:            return tanh(a.x);
    case PROBE_QUOTIENT:        return float(int(uint(a.x) / uint(a.y)));
    case PROBE_REMAINDER:       return float(int(uint(a.x) % uint(a.y)));
    case PROBE_UNINITIALISED:   return float(floatBitsToUint(maybe_unwritten(a.x > 0.0, a.y)) != 0u);
    case PROBE_DISCARD:         return float(slope_past_discard(in_quad.x, a.x) == a.x);
    case PROBE_TEXTURE:         return textureLod(corner, a.xy, a.z).r;
    case PROBE_DIVISION:        return a.x / a.y;
    case PROBE_SQUARE_ROOT:     return sqrt(a.x);
    case PROBE_ROUND:           return round(a.x) + 10.0 * round(a.y);
    case PROBE_MEDIUMP_SQUARE:  return float(mediump_square(int(a.x)));
    case PROBE_MEDIUMP_VARYING: return roundEven(ramp * a.x);
    case PROBE_MEDIUMP_SAMPLE:  return float(floatBitsToUint(sample_as_mediump(a.xy)) << 19 != 0u);
    case PROBE_GRADIENT:        return textureGrad(corner, a.xy, a.zw, a.zw).r / textureLod(corner, a.xy, 1.0).r;
    case PROBE_WRITTEN:         return texelFetch(written, ivec2(gl_FragCoord.x, 0), 0).r;
    default:                    return 1.0;
    }
}

void main()
{
    vec4 own = arguments[int(gl_FragCoord.x)];
    if (probe == PROBE_WRITE)
        color = own.xxxx;
    else
        give(floatBitsToUint(ask(own)));
}
