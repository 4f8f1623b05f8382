// Drawn at 8x8. A line says what must be found on it, and in how many pixels. All others must be quiet.
void mainImage(out vec4 color, vec2 at)
{
    int column = int(at.x);
    float x = float(column), sum = 0.0;
    sum += pow(x - 2.0, 2.0);                          // domain 16
    sum += pow(x, x);                                  // domain 8
    sum += pow(vec3(x - 1.0), vec3(1.5)).y;            // domain 8
    sum += sqrt(x - 3.0);                              // domain 24
    sum += inversesqrt(x);                             // domain 8
    sum += log(x);                                     // domain 8
    sum += log2(x - 1.0);                              // domain 16
    sum += asin(x / 4.0);                              // domain 24
    sum += acos(-x);                                   // domain 48
    sum += atan(x, x);                                 // domain 8
    sum += acosh(x);                                   // domain 8
    sum += atanh(x / 7.0);                             // domain 8
    sum += normalize(vec2(x)).x;                       // domain 8
    sum += smoothstep(x, 7.0, 0.5);                    // domain 8
    sum += smoothstep(x, 5.5, 0.5);                    // domain 16
    sum += clamp(0.5, x, 6.0);                         // domain 8
    sum += mod(1.0, x);                                // domain 8
    sum += sin(x * 2000.0);                            // large_argument 24
    sum += fract(sin(x) * 43758.5453);                 // large_argument 32
    sum += tanh(x * 10.0);                             // large_argument 24
    sum += pow(x + 1.0, x) + sqrt(x) + sin(x * 100.0) * 2000.0 + refract(vec2(1, 0), vec2(0, 1), x).x;

    int bits = 7 / column;                             // division_by_zero 8
    bits += int(7u % uint(column));                    // division_by_zero 8
    bits += (column - 1) % 3;                          // domain 8
    bits += 1 << (column + 26);                        // wide_shift 16
    bits += 1 >> (column - 1);                         // wide_shift 8
    bits += int(uint(x - 1.5));                        // domain 8
    bits += int(x * 1e9);                              // domain 40
    bits += bitfieldExtract(bits, column, 27);         // domain 16

    const float table[4] = float[](1.0, 2.0, 3.0, 4.0);
    float list[6] = float[](x, x, x, x, x, x);
    sum += table[column];                              // out_of_bounds 32
    list[column - 1] = 0.0;                            // out_of_bounds 16
    sum += at.xyx[column];                             // out_of_bounds 40
    sum += texelFetch(iChannel0, ivec2(column - 1, 0), 0).x; // out_of_bounds 8
    sum += column < 6 ? list[column] : 0.0;

    float infinite = 1.0 / x;                          // infinity 8
    float carried = infinite * 2.0 + 1.0;
    float nan = carried - infinite;                    // nan 8
    float copied = sqrt(abs(nan)) + 1.0;
    float huge = exp(x * 15.0);                        // infinity 16
    float ratio = x / x;                               // nan 8

    mediump float narrow = x * 20000.0;                // mediump_overflow 32
    mediump float passed = narrow + 1.0;
    mediump float small = x * 50.0;
    mediump float square = small * small;              // mediump_overflow 16
    mediump float reach = length(vec2(small));         // mediump_overflow 32

    for (int i = 0; i < 3; i++)
        sum += sqrt(x - float(i));                     // domain 16
    if (x >= 1.0)
        sum += log(x) + 1.0 / x;
    color = vec4(sum + copied + huge + ratio, max(passed, max(square, reach)), bits, 1.0);
}
