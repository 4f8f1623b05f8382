// Rolling ground, 16 units square, over the texture coordinates of a quad.
#include "demo/workloads/common.glsl"

vec3 ground_at(vec2 uv, out vec3 normal)
{
    vec2 at = 16.0 * vec2(uv.x - 0.5, 0.5 - uv.y), slope = vec2(0.0), along = vec2(0.9, 0.4);
    float height = 0.0, size = 0.45;
    for (int octave = 0; octave < 4; octave++) {
        float phase = dot(at, along) + time;
        height += size * sin(phase);
        slope += size * cos(phase) * along;
        along = 1.9 * vec2(-along.y, along.x) + 0.3;
        size *= 0.4;
    }
    normal = normalize(vec3(-slope.x, 1.0, -slope.y));
    return vec3(at.x, height, at.y);
}
