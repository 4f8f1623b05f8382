// The studio wall behind a model: a pool of light that fades to the corners.

vec3 wall(vec2 uv)
{
    vec2 offset = uv - vec2(0.5, 0.42);
    float glow = 1.0 / (1.0 + 3.5 * dot(offset, offset));
    return mix(vec3(0.006, 0.007, 0.011), vec3(0.075, 0.085, 0.11), glow * glow);
}
