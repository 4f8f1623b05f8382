// A material of a colour map and a normal map, as most of a game's surfaces have.
layout(binding = 0) uniform sampler2D color_map;
layout(binding = 1) uniform sampler2D normal_map;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 world;

struct surface {
    vec3 albedo, normal;
    float shininess;
};

surface read_surface(vec2 place)
{
    vec4 bumps = texture(normal_map, place);
    vec3 n = normalize(normal), tangent = normalize(cross(vec3(0.1, 0.99, 0.1), n));
    mat3 frame = mat3(tangent, cross(n, tangent), n);
    return surface(texture(color_map, place).rgb, normalize(frame * vec3(bumps.xy - 0.8, 1.0)), 8.0 + 40.0 * bumps.a);
}
