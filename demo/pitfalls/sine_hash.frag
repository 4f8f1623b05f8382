// This hash magnifies the last bits of sin, which no two GPUs share, so each draws its own noise.
// Hash with integers.
void mainImage(out vec4 color, vec2 at)
{
    vec2 cell = floor(at / 4.0);
    float noise = fract(sin(dot(cell, vec2(12.9898, 78.233))) * 43758.5453);
    color = vec4(vec3(noise), 1.0);
}
