// At a multiple of 41, mod(x, 41.0) is 0 if the division is exact, and 41 if it is one bit short.
// Use integers and %, or keep away from the multiples: mod(x + 0.5, 41.0).
void mainImage(out vec4 color, vec2 at)
{
    float column = floor(at.x);
    float ramp = mod(column, 41.0);
    color = vec4(vec3(0.2, 0.6, 1.0) * ramp / 41.0, 1.0);
}
