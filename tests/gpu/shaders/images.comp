#version 450
// Every kind of image operation that both vendors take in a compute shader.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) buffer Results { vec4 results[]; };
layout(binding = 1) uniform sampler2D flat_texture;
layout(binding = 2) uniform sampler2DArray layers;
layout(binding = 3) uniform samplerCube cube;
layout(binding = 4) uniform usampler3D volume;
layout(binding = 5, rgba32f) uniform image2D floats;
layout(binding = 6, rgba8) uniform writeonly image2DArray bytes;
layout(binding = 7, r32ui) uniform uimage3D words;

void main()
{
    ivec3 p = ivec3(gl_GlobalInvocationID);
    vec3 v = vec3(p) / 8.0;
    vec4 sum = textureLod(flat_texture, v.xy, 1.0) + textureGrad(flat_texture, v.xy, v.xz, v.yz);
    sum += textureLodOffset(layers, v, 0.0, ivec2(1, -1)) + textureLod(cube, v, 0.0);
    sum += vec4(textureLod(volume, v, 0.0)) + texelFetch(flat_texture, p.xy, p.z);
    sum += textureGather(flat_texture, v.xy, 2);
    sum.xy += vec2(textureSize(flat_texture, p.z) + imageSize(floats)) + float(textureQueryLevels(layers));
    sum += imageLoad(floats, p.xy) + vec4(imageLoad(words, p));
    imageStore(floats, p.xy, sum);
    imageStore(bytes, p, sum);
    imageStore(words, p, uvec4(sum));
    results[gl_LocalInvocationIndex] = sum;
}
