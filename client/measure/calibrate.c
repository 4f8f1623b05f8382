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
    {IR_PROFILE_UNINITIALISED, PROBE_UNINITIALISED, {0, 5}, "float(bits of an unwritten float != 0)",
     2, {{0, IR_UNINITIALISED_ZERO}, {1, IR_UNINITIALISED_GARBAGE}}},
    {IR_PROFILE_AFTER_DISCARD, PROBE_DISCARD, {3}, "float(dFdx is right beside a discarded lane)",
     2, {{1, IR_DISCARD_HELPS}, {0, IR_DISCARD_ENDS}}},
};
/* clang-format on */

/* pow and tanh need not be exact. */
static bool is_about(float answer, float expected)
{
    return isnan(expected) ? isnan(answer) : fabsf(answer - expected) <= fabsf(expected) * 1e-4f;
}

static bool run_experiment(calibration *c, const experiment *e)
{
    for (unsigned x = 0; x < PROBE_COLUMNS; x++)
        memcpy(c->probe.arguments[x], e->arguments, sizeof e->arguments);
    if (!run_probe(c, e->question))
        return false;
    float answer = c->probe.answers[0];
    int value = UNKNOWN;
    for (size_t i = 0; i < e->outcome_count; i++)
        value = is_about(answer, e->outcomes[i].answer) ? e->outcomes[i].value : value;
    record(c, e->trait, value, "%s gave %g", e->text, isnan(answer) ? NAN : answer);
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
    if (reduction == IR_ANGLES_TURNS)
        return 2 * M_PI * (x * (float)(M_1_PI / 2));
    if (reduction == IR_ANGLES_TABLE)
        return x + rint(x * M_2_PI * 16) / 16 * (M_PI_2 - (float)M_PI_2);
    return x;
}

/* Finds how sin() does its range reduction. The error at large angles shows whether the device first
 * multiplies by 1 / (2 pi). A tiny angle of each sign then shows the next step: fract() rounds the
 * negative one away, and adding a half before that rounds both away. */
static bool measure_angle_reduction(calibration *c)
{
    static const uint8_t candidates[] = {IR_ANGLES_ACCURATE, IR_ANGLES_TURNS, IR_ANGLES_TABLE};
    const float tiny = 0x1p-30f, *answers = c->probe.answers;
    for (unsigned x = 0; x < PROBE_COLUMNS; x++)
        c->probe.arguments[x][0] = x == 0 ? tiny : x == 1 ? -tiny : 20000 + 37.3f * (float)x;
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
    return measure_subgroup_size(&c) && measure_angle_reduction(&c) && measure_subpixel_bits(&c) &&
           measure_weight_bits(&c, IR_PROFILE_SUBTEXEL_BITS, MOST_BITS) &&
           measure_weight_bits(&c, IR_PROFILE_MIPMAP_BITS, IR_MIPMAP_FLOAT);
}
