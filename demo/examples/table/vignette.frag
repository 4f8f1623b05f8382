uniform sampler2D picture;
in vec2 uv;
out vec4 result;

void main()
{
    vec2 offset = uv - 0.5;
    result = vec4(texture(picture, uv).rgb * (1.0 - 1.6 * dot(offset, offset)), 1.0);
}
