// Values of every kind that live across barriers in loops, branches and a function.
#version 450
layout(local_size_x = 70) in;
layout(binding = 0) readonly buffer Input { uint source[]; };
layout(binding = 1) buffer Output { uint result[]; };

shared uint ring[70];

uint from_next(uint x)
{
    ring[gl_LocalInvocationIndex] = x;
    barrier();
    x = ring[(gl_LocalInvocationIndex + 1u) % 70u];
    barrier();
    return x;
}

void main()
{
    uint x = source[gl_GlobalInvocationID.x], y = 1u, kept[5] = uint[](1u, 2u, 3u, 4u, 5u);
    bool is_odd = x % 2u == 1u;
    double wide = double(x);
    for (uint turn = 0u; turn < 2u + gl_WorkGroupID.x; turn++) {
        for (uint i = 0u;; i++) {
            kept[x % 5u] += y;
            if (i > turn)
                break;
            if (i == 1u)
                continue;
            uint old = x;
            x = turn % 2u == 0u ? from_next(y) + 1u : from_next(x) * 3u;
            y = old;
        }
    }
    result[gl_GlobalInvocationID.x] = x + 7u * y + kept[y % 5u] + (is_odd ? uint(wide) : 0u);
}
