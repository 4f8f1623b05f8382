// Lights the picture by the share that came out of an fp16 target.
#include "tone_map.glsl"

uniform sampler2D shadow;

void main()
{
    float lit = texelFetch(shadow, ivec2(gl_FragCoord.xy), 0).r;
    show((0.15 + 0.85 * lit) * (lit > 0.5 ? vec3(2.5, 2.2, 1.6) : vec3(2.5, 1.9, 2.1)));
}
