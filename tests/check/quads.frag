// Drawn at 8x8. A line says what must be found on it, and in how many pixels. All others must be quiet.
void mainImage(out vec4 color, vec2 at)
{
    color = texture(iChannel0, at / 8.0) + dFdx(at.x);
    if (at.x < 4.0)
        color += fwidth(at.y);
    if (at.x < 3.0) {
        color += dFdx(at.y);                           // divergent_derivative 8
        color += texture(iChannel0, at);               // divergent_derivative 8
        color += textureLod(iChannel0, at, 0.0);
    }
    if (at.x > 1.0 || at.y > 1.0)
        color += dFdy(at.x);                           // divergent_derivative 3
    color += sqrt(7.0 - at.x);                         // domain 8
    if (at.x > 7.0)
        discard;
    color += sqrt(7.0 - at.x);
    color += texture(iChannel0, at);                   // derivative_after_discard 8
    for (float x = at.x; x != 6.5; x++)
        color += 0.01;
    color += dFdx(at.y);                               // derivative_after_discard 8
}
