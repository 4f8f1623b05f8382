// The lit share of the 3x3 cells around a pixel, where the light starts at a diagonal.
out vec4 color;

void main()
{
    float lit = 0.0;
    for (int i = 0; i < 9; i++) {
        ivec2 cell = clamp(ivec2(gl_FragCoord.xy) / 2 + ivec2(i % 3, i / 3) - 1, 0, 63);
        lit += float(cell.x + cell.y >= 64);
    }
    color = vec4(lit / 9.0);
}
