// On some GPUs a discarded pixel is gone, and its neighbours' derivatives are wrong: cut edges get a fringe.
// Take derivatives, and sample textures, before the discard.
void mainImage(out vec4 color, vec2 at)
{
    float height = at.x + at.y;
    if (sin(0.4 * at.x + 0.1 * at.y) < 0.0)
        discard;
    vec2 slope = vec2(dFdx(height), dFdy(height));
    color = vec4(1.0 - slope.x * slope.y, slope, 1.0);
}
