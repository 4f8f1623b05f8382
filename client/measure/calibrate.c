/* Infers a device's profile by black-box testing. For each trait we run a probe shader on inputs for which
 * the known behaviours give different results, and see which result comes back.
 *
 * For example, 4097 * 4097 is 16785409, which a float rounds to 16785408. So 4097 * 4097 - 16785408 is 1
 * on a device that fuses the multiply and the add, and 0 on one that does not. */
#include "client/measure/calibrate.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>

#include "client/measure/probe.h"
#include "client/setup/device_select.h"

enum {
    UNKNOWN = -1,
    MAX_OUTCOMES = 4,
    MOST_BITS = 8,
};

typedef struct calibration {
    device *device;
    ir_profile *profile;
    tw_error *error;
    probe probe;
} calibration;

static void record(calibration *c, ir_profile_trait trait, int value, const char *format, ...) PRINTF_LIKE(4);

static void record(calibration *c, ir_profile_trait trait, int value, const char *format, ...)
{
    const ir_profile_choice *choice = ir_profile_traits[trait].choices;
    while (choice->word && choice->value != value)
        choice++;
    if (choice->word) {
        c->profile->values[trait] = choice->value;
        c->profile->evidence[trait] = IR_MEASURED;
    }
    char seen[160];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(seen, sizeof seen, format, arguments);
    va_end(arguments);
    snprintf(c->profile->notes[trait], sizeof c->profile->notes[trait], "%s%s.", seen,
             choice->word ? "" : ", which no value of this trait describes");
}

static bool run_probe(calibration *c, int question)
{
    c->probe.question = question;
    return probe_run(c->device, &c->probe, c->error);
}

/* A trait that one run of a probe decides. Each outcome pairs a possible answer with the value that it
 * implies. */
typedef struct experiment {
    ir_profile_trait trait;
    int question;
    float arguments[4];
    const char *text;
    size_t outcome_count;
    struct outcome {
        float answer;
        uint8_t value;
    } outcomes[MAX_OUTCOMES];
} experiment;

/* clang-format off */
static const experiment experiments[] = {
    {IR_PROFILE_DENORMALS, PROBE_PRODUCT, {0x1p-120f, 0x1p-10f}, "2^-120 * 2^-10",
     2, {{0x1p-130f, IR_DENORMALS_KEPT}, {0, IR_DENORMALS_FLUSHED}}},
    {IR_PROFILE_MULTIPLY_ADD, PROBE_MULTIPLY_ADD, {4097, 4097, -16785408}, "4097 * 4097 - 16785408",
     2, {{1, IR_MULTIPLY_ADD_FUSED}, {0, IR_MULTIPLY_ADD_UNFUSED}}},
    {IR_PROFILE_MEDIUMP, PROBE_MEDIUMP_SUM, {4096, 1}, "4096 + 1 in mediump",
     2, {{4097, IR_MEDIUMP_FP32}, {4096, IR_MEDIUMP_FP16}}},
    {IR_PROFILE_MEDIUMP_INTEGERS, PROBE_MEDIUMP_SQUARE, {200}, "200 * 200 as a mediump int",
     2, {{40000, IR_MEDIUMP_INT32}, {-25536, IR_MEDIUMP_INT16}}},
    {IR_PROFILE_MEDIUMP_VARYINGS, PROBE_MEDIUMP_VARYING, {2},
     "Twice a mediump varying that runs from -2049 to 2048, just past its middle,",
     2, {{7, IR_MEDIUMP_FP32}, {8, IR_MEDIUMP_FP16}}},
    {IR_PROFILE_MEDIUMP_SAMPLES, PROBE_MEDIUMP_SAMPLE, {0.5f, 0.5f},
     "float(a mediump sampler's result has more bits than an fp16)",
     2, {{1, IR_MEDIUMP_FP32}, {0, IR_MEDIUMP_FP16}}},
    {IR_PROFILE_ROUND_TIES, PROBE_ROUND, {2.5f, -2.5f}, "round(2.5) + 10 * round(-2.5)",
     3, {{-18, IR_TIES_TO_EVEN}, {-27, IR_TIES_AWAY}, {-17, IR_TIES_UP}}},
    {IR_PROFILE_DERIVATIVES, PROBE_DERIVATIVE, {1}, "The difference in dFdx(x * y) between a quad's rows",
     2, {{1, IR_DERIVATIVES_FINE}, {0, IR_DERIVATIVES_COARSE}}},
    {IR_PROFILE_POW_OF_NEGATIVE, PROBE_POWER, {-2, 3}, "pow(-2, 3)",
     2, {{8, IR_POW_MAGNITUDE}, {NAN, IR_POW_NAN}}},
    {IR_PROFILE_POW_ZERO_ZERO, PROBE_POWER, {0, 0}, "pow(0, 0)",
     3, {{1, IR_POW_ONE}, {0, IR_POW_ZERO}, {NAN, IR_POW_NAN}}},
    {IR_PROFILE_LARGE_TANH, PROBE_TANH, {100}, "tanh(100)",
     2, {{1, IR_TANH_ONE}, {NAN, IR_TANH_NAN}}},
    {IR_PROFILE_QUOTIENT_BY_ZERO, PROBE_QUOTIENT, {7, 0}, "int(7u / 0u)",
     4, {{-1, IR_BY_ZERO_ALL_ONES}, {0, IR_BY_ZERO_ZERO}, {7, IR_BY_ZERO_DIVIDEND}, {8, IR_BY_ZERO_NEXT}}},
    {IR_PROFILE_REMAINDER_BY_ZERO, PROBE_REMAINDER, {7, 0}, "int(7u % 0u)",
     3, {{-1, IR_BY_ZERO_ALL_ONES}, {0, IR_BY_ZERO_ZERO}, {7, IR_BY_ZERO_DIVIDEND}}},
    {IR_PROFILE_AFTER_DISCARD, PROBE_DISCARD, {3}, "float(dFdx is right beside a discarded lane)",
     2, {{1, IR_DISCARD_HELPS}, {0, IR_DISCARD_ENDS}}},
};
/* clang-format on */

/* pow and tanh need not be exact. */
static bool is_about(float answer, float expected)
{
    return isnan(expected) ? isnan(answer) : fabsf(answer - expected) <= fabsf(expected) * 1e-4f;
}

/* Gives every column the same arguments, and takes the answer from the middle of the picture. */
static bool ask(calibration *c, int question, const float arguments[4], float *answer)
{
    for (unsigned x = 0; x < PROBE_COLUMNS; x++)
        memcpy(c->probe.arguments[x], arguments, sizeof c->probe.arguments[x]);
    if (!run_probe(c, question))
        return false;
    *answer = c->probe.answers[PROBE_COLUMNS / 2];
    return true;
}

static bool run_experiment(calibration *c, const experiment *e)
{
    float answer;
    if (!ask(c, e->question, e->arguments, &answer))
        return false;
    int value = UNKNOWN;
    for (size_t i = 0; i < e->outcome_count; i++)
        value = is_about(answer, e->outcomes[i].answer) ? e->outcomes[i].value : value;
    record(c, e->trait, value, "%s gave %g", e->text, isnan(answer) ? NAN : answer);
    return true;
}

/* Shared memory stands for all memory. A GPU leaves in it what the last shader wrote, which may be zeros. */
static bool measure_uninitialised(calibration *c)
{
    float variable, words;
    if (!ask(c, PROBE_UNINITIALISED, (float[4]){0, 5}, &variable) ||
        !ask(c, PROBE_SHARED_MEMORY, (float[4]){0}, &words))
        return false;
    int value = variable == 0 ? IR_UNINITIALISED_ZERO
                : words == 0  ? IR_UNINITIALISED_VARIABLES
                              : IR_UNINITIALISED_GARBAGE;
    record(c, IR_PROFILE_UNINITIALISED, value,
           "An unwritten float was %szero. %g of %d words of shared memory were not",
           variable == 0 ? "" : "not ", words, PROBE_SHARED_WORDS);
    return true;
}

/* Takes the device to go through a reciprocal if its wrong roundings are nearer to that method's than to
 * none. A GPU's own reciprocal is not quite correctly rounded, so neither method need match everywhere. */
static bool measure_reciprocal(calibration *c, ir_profile_trait trait)
{
    bool divides = trait == IR_PROFILE_DIVISION;
    for (unsigned x = 0; x < PROBE_COLUMNS; x++) {
        c->probe.arguments[x][0] = 3 + 1.37f * (float)x;
        c->probe.arguments[x][1] = 7 + (float)x;
    }
    if (!run_probe(c, divides ? PROBE_DIVISION : PROBE_SQUARE_ROOT))
        return false;
    unsigned exact = 0, by_reciprocal = 0;
    for (unsigned x = 0; x < PROBE_COLUMNS; x++) {
        const float *a = c->probe.arguments[x];
        exact += c->probe.answers[x] == (divides ? a[0] / a[1] : sqrtf(a[0]));
        by_reciprocal += c->probe.answers[x] == (divides ? a[0] * (1 / a[1]) : 1 / (1 / sqrtf(a[0])));
    }
    record(c, trait, by_reciprocal > exact ? IR_BY_RECIPROCAL : IR_CORRECTLY_ROUNDED,
           "Of %d results, %u were correctly rounded, and %u were as through a reciprocal", PROBE_COLUMNS,
           exact, by_reciprocal);
    return true;
}

static bool measure_subgroup_size(calibration *c)
{
    bool can_run;
    uint32_t size = probe_reported_subgroup_size(c->device, &can_run);
    if (can_run && !run_probe(c, PROBE_SUBGROUP_SIZE))
        return false;
    size = can_run ? (uint32_t)c->probe.answers[0] : size;
    record(c, IR_PROFILE_SUBGROUP_SIZE, (int)size,
           can_run ? "gl_SubgroupSize gave %u in a fragment shader" : "The device reports %u", size);
    return true;
}

/* The angle that is left when a GPU has reduced `x` in that way. */
static double reduced_angle(float x, unsigned reduction)
{
    double exact = (double)x * (float)(M_1_PI / 2);
    float turns = (float)exact;
    if (reduction == IR_ANGLES_TURNS)
        return 2 * M_PI * turns;
    if (reduction == IR_ANGLES_TRUNCATED)
        return 2 * M_PI * (fabs((double)turns) > fabs(exact) ? nextafterf(turns, 0) : turns);
    if (reduction == IR_ANGLES_TABLE)
        return x + rint(x * M_2_PI * 16) / 16 * (M_PI_2 - (float)M_PI_2);
    return x;
}

/* Finds how sin() does its range reduction. The error at large angles shows whether the device first
 * multiplies by 1 / (2 pi), and how it rounds that. A tiny angle of each sign then shows the next step:
 * fract() rounds the negative one away, and adding a half before that rounds both away. A reflection into
 * a quadrant keeps both, and makes the sine of pi exactly 0. */
static bool measure_angle_reduction(calibration *c)
{
    static const uint8_t candidates[] = {IR_ANGLES_ACCURATE, IR_ANGLES_TURNS, IR_ANGLES_TABLE,
                                         IR_ANGLES_TRUNCATED};
    const float tiny = 0x1p-30f, *answers = c->probe.answers;
    const float first[] = {tiny, -tiny, (float)M_PI};
    for (unsigned x = 0; x < PROBE_COLUMNS; x++)
        c->probe.arguments[x][0] = x < COUNT_OF(first) ? first[x] : 20000 + 37.3f * (float)x;
    if (!run_probe(c, PROBE_SINE))
        return false;

    int best = UNKNOWN;
    double least = INFINITY;
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        double error = 0;
        for (unsigned x = 0; x < PROBE_COLUMNS; x++)
            error += fabs(answers[x] - sin(reduced_angle(c->probe.arguments[x][0], candidates[i])));
        best = error < least ? candidates[i] : best;
        least = fmin(least, error);
    }
    bool keeps_positive = fabsf(answers[0] - tiny) < tiny / 2,
         keeps_negative = fabsf(answers[1] + tiny) < tiny / 2;
    if (best == IR_ANGLES_TURNS && !keeps_negative)
        best = keeps_positive ? IR_ANGLES_FRACT : IR_ANGLES_CENTRED;
    else if (best == IR_ANGLES_TURNS && answers[2] == 0)
        best = IR_ANGLES_QUADRANTS;
    record(c, IR_PROFILE_ANGLE_REDUCTION, best,
           "The nearest to sin from 20,000 to 39,000: off by %.1e on average", least / PROBE_COLUMNS);
    return true;
}

/* An edge that is less than half a step past a pixel's centre snaps back to it, and covers it. */
static bool measure_subpixel_bits(calibration *c)
{
    for (unsigned x = 0; x < PROBE_COLUMNS; x++)
        c->probe.arguments[x][0] = x <= MOST_BITS + 1 ? ldexpf(0.375f, -(int)x) : 0;
    if (!run_probe(c, PROBE_COVERAGE))
        return false;
    int bits = 0;
    while (bits <= MOST_BITS && c->probe.answers[bits] != 1)
        bits++;
    record(c, IR_PROFILE_SUBPIXEL_BITS, MIN(bits, MOST_BITS), "Edges snap to %s1/%d of a pixel",
           bits > MOST_BITS ? "less than " : "", 1 << MIN(bits, MOST_BITS));
    return true;
}

/* Counts the values that a sample takes on its way from one texel, or one level, to the next. */
static bool measure_weight_bits(calibration *c, ir_profile_trait trait, int finest)
{
    bool between_levels = trait == IR_PROFILE_MIPMAP_BITS;
    for (unsigned x = 0; x < PROBE_COLUMNS; x++) {
        float way = (float)x / PROBE_COLUMNS;
        float arguments[4] = {between_levels ? 0.25f : 0.25f + way / 2, 0.25f, between_levels ? way : 0};
        memcpy(c->probe.arguments[x], arguments, sizeof arguments);
    }
    if (!run_probe(c, PROBE_TEXTURE))
        return false;
    unsigned values = 1;
    for (unsigned x = 1; x < PROBE_COLUMNS; x++)
        values += c->probe.answers[x] != c->probe.answers[x - 1];
    int bits = (int)lround(log2(values));
    record(c, trait, bits > MOST_BITS ? finest : bits, "%d steps from one %s to the next gave %u values",
           PROBE_COLUMNS, between_levels ? "level" : "texel", values);
    return true;
}

/* Samples halfway along one axis and one step along the other. The last of the four weights is then half a
 * step. If it is rounded up, the one black texel gets exactly half of the whole. */
static bool measure_bilinear_weights(calibration *c)
{
    float step = ldexpf(1, -c->profile->subtexel_bits), answer;
    if (!ask(c, PROBE_TEXTURE, (float[4]){0.5f, 0.25f + step / 2}, &answer))
        return false;
    float weight = (1 - answer) / step, exact = (0.5f - step / 2) / step;
    record(c, IR_PROFILE_BILINEAR_WEIGHTS,
           fabsf(weight - exact) < 0.25f          ? IR_WEIGHTS_EXACT
           : fabsf(weight - exact - 0.5f) < 0.25f ? IR_WEIGHTS_ROUNDED
                                                  : UNKNOWN,
           "A weight of %g steps came out as %.2f", exact, weight);
    return true;
}

/* Two equal gradients along a diagonal give each rule another level. The first level is black at the point
 * that is sampled, so the sample's share of the second level's colour is the LOD. */
static bool measure_lod(calibration *c)
{
    const float side = 0.72f, texture_size = 2; /* in texels */
    const float lengths[] = {[IR_LOD_LONGER] = side * sqrtf(2),
                             [IR_LOD_OCTAGON] = 2 * side * (1 + 11 / 32.0f) * 11 / 16,
                             [IR_LOD_ELLIPSE] = 2 * side};
    float lod;
    if (!ask(c, PROBE_GRADIENT, (float[4]){0.25f, 0.25f, side / texture_size, side / texture_size}, &lod))
        return false;
    int value = UNKNOWN;
    for (int rule = 0; rule < (int)COUNT_OF(lengths); rule++)
        value = fabsf(lod - log2f(lengths[rule])) < 0.05f ? rule : value;
    record(c, IR_PROFILE_LOD, value, "Two gradients of (%g, %g) texels gave level %.3f", side, side, lod);
    return true;
}

/* Writes a ramp from 0.5 in steps of 2^-14, and finds where the stored value changes. A device that first
 * cuts the colour short can change it only at a multiple of the unit that it cuts to. That unit is 2^-12 for
 * four bits more than a byte, and 2^-11 for an fp16 between 0.5 and 1. */
static bool measure_rounding(calibration *c, ir_profile_trait trait, scene_format target)
{
    const int ramp_bits = 14, half_bits = 11, truncated_bits = 12;
    for (unsigned x = 0; x < PROBE_COLUMNS; x++)
        c->probe.arguments[x][0] = 0.5f + ldexpf((float)x, -ramp_bits);
    c->probe.target = target;
    if (!run_probe(c, PROBE_WRITTEN))
        return false;
    unsigned changes = PROBE_COLUMNS;
    for (unsigned x = 1; x < PROBE_COLUMNS; x++)
        changes |= c->probe.answers[x] != c->probe.answers[x - 1] ? x : 0;
    int bits = ramp_bits - __builtin_ctz(changes);
    int value = bits > truncated_bits    ? IR_COLOR_NEAREST
                : bits == truncated_bits ? IR_COLOR_TRUNCATED
                : bits == half_bits      ? (target == SCENE_RGBA16F ? IR_COLOR_TRUNCATED : IR_COLOR_VIA_FP16)
                                         : UNKNOWN;
    record(c, trait, value, "Along a ramp from 0.5, the stored value changed at multiples of 2^-%d", bits);
    return true;
}

/* Such as "llvmpipe" for "llvmpipe (LLVM 15.0.6, 256 bits)". */
static void name_after_device(ir_profile *profile, const device_info *info)
{
    size_t length = 0;
    for (const char *at = info->name; *at && *at != '(' && length + 1 < sizeof profile->name; at++) {
        if (isalnum((unsigned char)*at))
            profile->name[length++] = (char)tolower((unsigned char)*at);
        else if (length && profile->name[length - 1] != '-')
            profile->name[length++] = '-';
    }
    profile->name[length - (length && profile->name[length - 1] == '-')] = '\0';
    snprintf(profile->description, sizeof profile->description,
             "Measured on %s, Vulkan %s, driver version 0x%x", info->name, info->vulkan_version,
             info->driver_version);
}

bool calibrate(device *d, ir_profile *profile, tw_error *error)
{
    *profile = ir_portable_profile;
    name_after_device(profile, device_describe(d));
    calibration c = {.device = d, .profile = profile, .error = error};
    for (size_t i = 0; i < COUNT_OF(experiments); i++) {
        if (!run_experiment(&c, &experiments[i]))
            return false;
    }
    bool is_strict = probe_reports_strict_lines(d);
    record(&c, IR_PROFILE_LINES, is_strict ? IR_LINES_STRICT : IR_LINES_LOOSE,
           "The device reports strictLines as %s", is_strict ? "true" : "false");
    return measure_uninitialised(&c) && measure_reciprocal(&c, IR_PROFILE_DIVISION) &&
           measure_reciprocal(&c, IR_PROFILE_SQUARE_ROOT) && measure_subgroup_size(&c) &&
           measure_angle_reduction(&c) && measure_subpixel_bits(&c) &&
           measure_weight_bits(&c, IR_PROFILE_SUBTEXEL_BITS, MOST_BITS) &&
           measure_weight_bits(&c, IR_PROFILE_MIPMAP_BITS, IR_MIPMAP_FLOAT) && measure_bilinear_weights(&c) &&
           measure_lod(&c) && measure_rounding(&c, IR_PROFILE_UNORM_ROUNDING, SCENE_RGBA8) &&
           measure_rounding(&c, IR_PROFILE_SRGB_ROUNDING, SCENE_SRGBA8) &&
           measure_rounding(&c, IR_PROFILE_FP16_ROUNDING, SCENE_RGBA16F);
}

bool calibrate_named(const char *spelling, ir_profile *profile, tw_error *error)
{
    device *d = device_open_named(spelling, &(device_options){0}, error);
    bool ok = d && (calibrate(d, profile, error) || error_wrap(error, "device '%s': ", spelling));
    device_close(d);
    return ok;
}
