// Fades the last frame, and adds the sparks where they are now.
void mainImage(out vec4 fragColor, in vec2 fragCoord)
{
    vec2 at = (fragCoord - 0.5 * iResolution.xy) / iResolution.y;
    vec3 light = 0.95 * texelFetch(iChannel0, ivec2(fragCoord), 0).rgb;
    for (int i = 0; i < SPARKS; i++) {
        vec2 offset = at - spark_position(i, iTime);
        light += spark_color(i) * exp(-700.0 * dot(offset, offset));
    }
    fragColor = vec4(light, 1.0);
}
