// Writes half of a 32-bit answer into an 8-bit target, exactly. See probe.h.

layout(location = 0) out vec4 color;

void give(uint answer)
{
    uint part = gl_FragCoord.y < 2.0 ? answer : answer >> 16;
    color = vec4(part & 255u, part >> 8 & 255u, 0, 255) / 255.0;
}
