// Brightness from left to right, and hue from top to bottom.
#include "tone_map.glsl"

void main()
{
    vec2 at = floor(gl_FragCoord.xy) / 127.0;
    show(4.0 * at.x * vec3(1.0 - 0.3 * at.y, 0.6 + 0.4 * at.y, 0.2 + 0.8 * (1.0 - at.y)));
}
