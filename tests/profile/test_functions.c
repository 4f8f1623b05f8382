/* Under `nvidia` and `amd-rdna`, the special functions are within the manual's bounds of those GPUs' own, and
 * a hash built on sin gives their noise. */
#include <math.h>
#include <stdlib.h>

#include "tests/cli/run.h"
#include "tests/profile/models.h"
#include "tests/profile/profiles.h"
#include "tests/spirv/machine.h"

enum {
    COUNT = 4096, /* of arguments in one run */
    SIDE = 256,   /* of the picture of noise */
};

/* The bounds are in ulp, or where `is_absolute` in units of 2^-24. */
static const struct function {
    const char *name, *glsl;
    bool is_absolute;
    double nvidia_bound, amd_bound;
    float low, high; /* of the arguments for NVIDIA's model */
} functions[] = {
    {"rcp", "1.0 / x", false, 1, 1, 1, 2},      {"rsq", "inversesqrt(x)", false, 2, 2, 1, 4},
    {"sqrt", "sqrt(x)", false, 1, 1, 1, 4},     {"exp2", "exp2(x)", false, 3, 3, 1, 2},
    {"log2", "log2(x)", true, 4, 4, 1, 2},      {"sin", "sin(x)", true, 4, 4, -1000, 1000},
    {"cos", "cos(x)", true, 4, 4, -1000, 1000},
};

static bool is_cosine(const struct function *f)
{
    return strcmp(f->name, "cos") == 0;
}

static bool takes_angle(const struct function *f)
{
    return is_cosine(f) || strcmp(f->name, "sin") == 0;
}

static double error_of(const struct function *f, float found, float expected)
{
    return f->is_absolute ? ldexp(fabs((double)found - expected), 24)
                          : fabs((double)float_to_bits(found) - float_to_bits(expected));
}

/* Overwrites the arguments. */
static void expect_within(arena *a, const char *spelling, const struct function *f, double bound,
                          float *arguments, const float *expected, size_t count)
{
    ir_profile profile = profile_of(spelling);
    ir_spirv_source source = shader_compile(
        a, IR_STAGE_COMPUTE,
        arena_printf(
            a,
            "layout(local_size_x = %d) in; layout(binding = 0) buffer Data { float data[]; };"
            "void main() { for (uint i = gl_LocalInvocationIndex; i < %zu; i += gl_WorkGroupSize.x) {"
            " float x = data[i]; data[i] = %s; } }",
            MACHINE_LANES, count, f->glsl),
        false);
    source.profile = &profile;
    machine *m = arena_new(a, machine);
    m->buffers[0] = (machine_buffer){arguments, count * sizeof *arguments};
    machine_run(m, shader_read(a, source, true));
    double worst = 0;
    size_t equal = 0;
    for (size_t i = 0; i < count; i++) {
        assert_false(isnan(arguments[i]));
        equal += arguments[i] == expected[i];
        worst = fmax(worst, error_of(f, arguments[i], expected[i]));
    }
    print_message("%s, %s: %zu of %zu equal, and all within %.3g %s\n", spelling, f->name, equal, count,
                  worst, f->is_absolute ? "* 2^-24" : "ulp");
    assert_true(count >= 10 && worst <= bound);
}

static void nvidia_is_near_its_model(void **state)
{
    float arguments[COUNT], expected[COUNT];
    uint64_t seed = 1;
    for (const struct function *f = functions; f < functions + COUNT_OF(functions); f++) {
        for (size_t i = 0; i < COUNT; i++) {
            float x =
                (float)(f->low + (f->high - f->low) * ldexp((double)(test_random(&seed) % (1 << 23)), -23));
            arguments[i] = x;
            expected[i] =
                takes_angle(f) ? model_nvidia_sine(x, is_cosine(f)) : model_nvidia_function(f->name, x);
        }
        expect_within(*state, "nvidia", f, f->nvidia_bound, arguments, expected, COUNT);
    }
}

/* A shader can give only an angle, and some numbers of turns are the product of no angle. NaN for those. */
static float angle_of(float turns)
{
    uint32_t nearest = float_to_bits((float)(turns * 2 * M_PI));
    for (uint32_t bits = nearest - 2; bits <= nearest + 2; bits++) {
        if (model_amd_turns(float_from_bits(bits)) == turns)
            return float_from_bits(bits);
    }
    return NAN;
}

/* The model of sin and cos is held against the captured values too. */
static void amd_is_near_the_captured_values(void **state)
{
    char *file = read_text(require_path(HARDWARE "amd-rdna3/captured-values.csv"));
    for (const struct function *f = functions; f < functions + COUNT_OF(functions); f++) {
        float arguments[COUNT], expected[COUNT];
        size_t count = 0;
        const char *start = format("\n%s%s,", f->name, takes_angle(f) ? "_turns" : "");
        for (char *at = file; count < COUNT && (at = strstr(at, start));) {
            float x = float_from_bits((uint32_t)strtoul(at + strlen(start), &at, 16));
            expected[count] = float_from_bits((uint32_t)strtoul(at + 1, &at, 16));
            if (takes_angle(f))
                assert_true(error_of(f, model_amd_sine(x, is_cosine(f)), expected[count]) <= 1);
            arguments[count] = takes_angle(f) ? angle_of(x) : x;
            count += !isnan(arguments[count]);
        }
        expect_within(*state, "amd-rdna", f, f->amd_bound, arguments, expected, count);
    }
}

static double percent_near(const char *profile, bool is_nvidia)
{
    picture noise = render_with(format("TILEWAVE_PROFILE=%s", profile), "tilewave", "noise.frag",
                                format("%dx%d", SIDE, SIDE), NULL);
    unsigned near = 0;
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) {
        size_t column = i % SIDE, row = SIDE - 1 - i / SIDE;
        float angle = fmaf((float)row + 0.5f, 78.233f, ((float)column + 0.5f) * 12.9898f);
        float sine =
            is_nvidia ? model_nvidia_sine(angle, false) : model_amd_sine(model_amd_turns(angle), false);
        float product = sine * 43758.5453f;
        near += fabsf(rintf((product - floorf(product)) * 255) - (float)noise.pixels[4 * i]) <= 4;
    }
    return 100.0 * near / (SIDE * SIDE);
}

static void the_sine_hash_gives_each_gpu_its_own_noise(void **state)
{
    (void)state;
    require_tilewave();
    write_text("noise.frag", "void mainImage(out vec4 c, vec2 p) {"
                             " c = vec4(fract(sin(dot(p, vec2(12.9898, 78.233))) * 43758.5453)); }");
    for (int is_nvidia = 0; is_nvidia < 2; is_nvidia++) {
        const char *own = is_nvidia ? "nvidia" : "amd-rdna", *other = is_nvidia ? "amd-rdna" : "nvidia";
        double near = percent_near(own, is_nvidia), portable = percent_near("portable", is_nvidia);
        print_message("%s: %.2f%% within 4 levels of its model; portable: %.2f%%\n", own, near, portable);
        assert_true(near >= 95 && portable < 20 && percent_near(other, is_nvidia) < 80);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        shader_test(nvidia_is_near_its_model),
        shader_test(amd_is_near_the_captured_values),
        cmocka_unit_test(the_sine_hash_gives_each_gpu_its_own_noise),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
