// Vectors and matrices.
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Input { uint source[]; };
layout(binding = 1) buffer Output { uint result[]; };

vec3 vector(uint index)
{
    return unpackSnorm4x8(source[index]).xyz + 0.001;
}

void main()
{
    uint id = gl_GlobalInvocationID.x, at = id * 8u;
    vec3 a = vector(id), b = normalize(vector(id + 200u));
    mat3 m = mat3(a, b, cross(a, b)) + mat3(2.0);
    vec4 first = vec4(inverse(m) * reflect(a, b), determinant(m));
    vec4 second = vec4(mix(refract(normalize(a), b, 0.7), a, smoothstep(-0.5, 0.5, b)), distance(a, b));
    for (int i = 0; i < 4; i++) {
        result[at++] = floatBitsToUint(first[i]);
        result[at++] = floatBitsToUint(second[i]);
    }
}
