// Makes the fp32 texture that a CPU would upload: each byte over 255, correctly rounded.
uniform sampler2D iChannel0;
out vec4 color;

void main()
{
    ivec2 at = ivec2(gl_FragCoord.xy);
    color = vec4(double(round(texelFetch(iChannel0, at, 0).r * 255.0)) / 255.0lf);
}
