#version 450
// glTF's core material, in the studio. It is small, so that most models start quickly; layered.frag has the rest.
#include "client/shaders/lighting.glsl"

layout(location = 0) out vec4 color;

vec3 lit_by_lamp(surface s, vec3 direction, vec3 color, float size)
{
    return lamp(s, direction, color, size);
}

vec3 shade(vec3 base_color)
{
    surface s = read_surface(base_color, read_map(metal_rough_map, metal_rough_use, MODEL_METAL_ROUGH_MAP));
    vec3 emitted = read_emitted();
    return tone_map(add_lamps(s, room_light(s, camera.view[1].xyz)) + emitted);
}

void main()
{
    vec4 base = read_base_color();
    color = vec4(has(MODEL_UNLIT) ? base.rgb : shade(base.rgb), has(MODEL_BLENDED) ? base.a : 1.0);
    cut_out(base.a);
}
