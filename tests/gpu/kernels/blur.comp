// A float stencil over a tile with a border, in a workgroup of two dimensions.
#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) readonly buffer Input { uint source[]; };
layout(binding = 1) buffer Output { uint result[]; };

const float weights[3] = {0.25, 0.5, 0.25};
shared vec4 tile[10][10];

void main()
{
    uvec2 at = gl_LocalInvocationID.xy;
    for (uint i = gl_LocalInvocationIndex; i < 100u; i += 64u)
        tile[i / 10u][i % 10u] = unpackUnorm4x8(source[gl_WorkGroupID.x * 100u + i]);
    barrier();
    vec4 sum = vec4(0.0);
    for (uint y = 0u; y < 3u; y++) {
        for (uint x = 0u; x < 3u; x++)
            sum += tile[at.y + y][at.x + x] * weights[x] * weights[y];
    }
    result[gl_WorkGroupID.x * 64u + gl_LocalInvocationIndex] = packUnorm4x8(sum) + gl_NumWorkGroups.x;
}
