// Turns the texture by half a radian, and truncates it to bytes as the CPU did that saved the picture.
uniform sampler2D source;
out vec4 color;

void main()
{
    const float c = cos(0.5), s = sin(0.5);
    vec2 p = floor(gl_FragCoord.xy) - 256.0;
    vec2 at = 0.5 + vec2(p.x * c - p.y * s, p.y * c + p.x * s) / 512.0;
    color = vec4(vec3(floor(textureLod(source, at, 0.0).r * 255.0) / 255.0), 1.0);
}
