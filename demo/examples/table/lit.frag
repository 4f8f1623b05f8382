#version 450
struct Light {
    vec3 direction;
    float strength;
};

layout(set = 1, binding = 0) uniform sampler2D surface;
layout(set = 1, binding = 1) uniform Material {
    vec4 tint;
    Light sun;
};

layout(location = 0) in vec3 normal;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 result;

void main()
{
    float light = 0.15 + sun.strength * max(dot(normalize(normal), normalize(sun.direction)), 0.0);
    result = tint * vec4(light * texture(surface, uv).rgb, 1.0);
}
