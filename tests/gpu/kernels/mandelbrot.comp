// A float loop with two exits.
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Input { uint source[]; };
layout(binding = 1) buffer Output { uint result[]; };

float unit(uint x)
{
    return float(x >> 8) / 16777216.0;
}

void main()
{
    uint id = gl_GlobalInvocationID.x;
    vec2 c = vec2(unit(source[2u * id]) * 2.5 - 2.0, unit(source[2u * id + 1u]) * 2.0 - 1.0), z = c;
    uint i = 0u;
    while (i < 60u) {
        z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
        if (dot(z, z) > 4.0)
            break;
        i++;
    }
    result[2u * id] = i;
    result[2u * id + 1u] = floatBitsToUint(z.x);
}
