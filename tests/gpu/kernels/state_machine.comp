// A switch with fall-through in a loop, and a return from inside both.
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Input { uint source[]; };
layout(binding = 1) buffer Output { uint result[]; };

uint walk(uint x)
{
    for (uint turn = 0u; turn < 20u; turn++) {
        switch (x % 6u) {
        case 0u:
            x += turn;
        case 1u:
            x = x * 5u + 3u;
            break;
        case 2u:
            x ^= x >> 7;
            continue;
        case 3u:
            if (x % 5u == 0u)
                return turn;
        default:
            x = x / 3u + 11u;
        }
        x += 0x9e3779b9u;
    }
    return x;
}

void main()
{
    uint id = gl_GlobalInvocationID.x;
    result[id] = walk(source[id]);
}
