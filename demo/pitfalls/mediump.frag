// On a phone mediump is 16 bits, and near 1000 it counts in halves: the smooth waves turn into bands.
// Keep positions and times in highp.
precision mediump float;

void mainImage(out vec4 color, vec2 at)
{
    float travelled = 1000.0 + at.x / 32.0;
    float wave = abs(2.0 * fract(travelled) - 1.0);
    color = vec4(wave * vec3(0.3, 0.6, 1.0), 1.0);
}
