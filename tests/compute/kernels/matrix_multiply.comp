// An 8 x 8 tile of a product of 24 x 24 matrices for each workgroup, through shared memory.
#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) readonly buffer Input { uint source[]; };
layout(binding = 1) buffer Output { uint result[]; };

shared float left[8][8], right[8][8];

float element(uint matrix, uint row, uint column)
{
    return float(source[(matrix * 24u + row) * 24u + column] % 100u);
}

void main()
{
    uvec2 own = gl_LocalInvocationID.xy, place = gl_GlobalInvocationID.xy;
    float sum = 0.0;
    for (uint tile = 0u; tile < gl_NumWorkGroups.x * 8u; tile += 8u) {
        left[own.y][own.x] = element(0u, place.y, tile + own.x);
        right[own.y][own.x] = element(1u, tile + own.y, place.x);
        barrier();
        for (uint k = 0u; k < 8u; k++)
            sum += left[own.y][k] * right[k][own.x];
        barrier();
    }
    result[place.y * 24u + place.x] = uint(sum);
}
