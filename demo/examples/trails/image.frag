void mainImage(out vec4 fragColor, in vec2 fragCoord)
{
    vec3 light = texture(iChannel0, fragCoord / iResolution.xy).rgb + vec3(0.004, 0.005, 0.012);
    fragColor = vec4(sqrt(1.0 - exp(-light)), 1.0);
}
