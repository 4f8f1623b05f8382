// The last step of the three pictures that an RTX 4090 and an RX 5600 XT drew.
out vec4 color;

void show(vec3 light)
{
    color = vec4(pow(light / (light + 1.0), vec3(1.0 / 2.2)), 1.0);
}
