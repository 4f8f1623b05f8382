// Shows the mix as it came out of its fp16 target.
#include "tone_map.glsl"

uniform sampler2D mixed;

void main()
{
    show(texelFetch(mixed, ivec2(gl_FragCoord.xy), 0).rgb);
}
