// Double precision, with division and square roots.
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Input { uint source[]; };
layout(binding = 1) buffer Output { uint result[]; };

void main()
{
    uint id = gl_GlobalInvocationID.x, at = id * 8u;
    double x = double(source[id]) / 1000.0lf, y = double(int(source[id + 300u])) * 1e-7lf;
    double values[4] = {x * y + 0.1lf, sqrt(x) / y, floor(y) + fract(x), double(float(x)) - double(int(y))};
    for (int i = 0; i < 4; i++) {
        uvec2 words = unpackDouble2x32(values[i]);
        result[at++] = words.x;
        result[at++] = words.y;
    }
}
