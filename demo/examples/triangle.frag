uniform float bands;
in vec3 tint;
out vec4 result;

void main()
{
    result = vec4(round(tint * bands) / bands, 1.0);
}
