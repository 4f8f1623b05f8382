// Browsers start a variable at zero. Vulkan leaves in it whatever the register held.
// Write vec3 sum = vec3(0).
void mainImage(out vec4 color, vec2 at)
{
    vec3 sum;
    for (int i = 1; i <= 3; i++)
        sum += 0.15 + 0.15 * cos(float(i) * at.x / iResolution.x * 6.0 + vec3(0, 2, 4));
    color = vec4(sum, 1.0);
}
