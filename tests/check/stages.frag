#version 450
layout(location = 0) in vec3 partial;
layout(location = 1) in float sometimes;
layout(location = 2) in float inside;
layout(location = 3) in vec2 half_read;
layout(location = 0) out vec4 color;

void main()
{
    float sum = partial.x + partial.y + half_read.x;
    sum += partial.z;                                  // unwritten_varying 21
    sum += sometimes;                                  // unwritten_varying 21
    sum += sqrt(inside); // negative in the helper lanes alone
    if (gl_FragCoord.x > 1.0)
        color = vec4(sum / 8.0);                       // uninitialised 7
}
