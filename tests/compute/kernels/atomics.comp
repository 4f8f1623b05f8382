// Every atomic, on shared memory and on a buffer, with results that no order changes.
#version 450
layout(local_size_x = 150) in;
layout(binding = 0) readonly buffer Input { uint source[]; };
layout(binding = 1) buffer Output { uint result[]; };

shared uint bins[16], tickets, seen[5], owner, winners;
shared int lowest;

void main()
{
    uint x = source[gl_GlobalInvocationID.x], i = gl_LocalInvocationIndex;
    atomicAdd(bins[x % 16u], 1u);
    atomicMin(lowest, int(x));
    uint ticket = atomicAdd(tickets, 1u);
    atomicOr(seen[ticket / 32u], 1u << ticket % 32u);
    if (atomicCompSwap(owner, 0u, i + 1u) == 0u)
        atomicAdd(winners, 1u);
    barrier();
    if (i < 16u)
        atomicAdd(result[i], bins[i]);
    if (i < 5u)
        atomicAdd(result[16], uint(bitCount(seen[i])));
    if (i == 0u) {
        atomicMax(result[17], uint(-lowest));
        atomicAdd(result[18], winners);
    }
    atomicXor(result[19], x);
    atomicMax(result[20], x);
    atomicAdd(result[21], uint(atomicExchange(result[22], 7u) == 0u));
    atomicAdd(result[23], uint(atomicCompSwap(result[24], 0u, 9u) == 0u));
    if (x % 3u != 0u) {
        atomicAdd(result[1000u + atomicAdd(result[25], 2u) / 2u], 1u);
        atomicAdd(result[26], uint(atomicOr(result[27], 1u) == 0u));
        atomicAdd(result[28], uint(atomicMin(result[29], 5u) == 0u));
    }
    uint own = 32u + gl_GlobalInvocationID.x;
    atomicOr(result[own], x);
    atomicAnd(result[own], 0xffffu);
    atomicMin(result[own], 40000u);
}
