// pow is undefined for a negative base. Most GPUs give NaN, which shows as black.
// Write x * x, or pow(abs(x), y).
void mainImage(out vec4 color, vec2 at)
{
    float x = 2.0 * at.x / iResolution.x - 1.0;
    float glow = 1.0 - pow(x, 2.2);
    color = vec4(glow * vec3(1.0, 0.7, 0.3), 1.0);
}
