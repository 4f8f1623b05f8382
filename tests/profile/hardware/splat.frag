// Mixes four colours, each of which is strongest at one side.
uniform vec3 left, top, right, bottom;
out vec4 color;

void main()
{
    vec2 at = gl_FragCoord.xy / 64.0 - 1.0;
    vec4 weights = max(vec4(-at, at), 0.0);
    weights /= dot(weights, vec4(1.0));
    color = vec4(mat4x3(left, top, right, bottom) * weights, 1.0);
}
