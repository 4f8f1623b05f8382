/* The table of instruction sets, and detection of the CPU's features. */
#include "jit/tiers/isa.h"

#include "base/debug.h"

#define ANY_CPU .unroll_budget = 256, .runs_waves_in_turn = true

#if defined(__x86_64__)

static bool has_sse4(void)
{
    return __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("popcnt");
}

static bool has_avx2(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
}

static bool has_avx512(void)
{
    return __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512cd");
}

/* Best first. */
static const jit_isa isas[] = {
    {.name = "avx512",
     .llvm_cpu = "x86-64-v4",
     .register_lanes = 16,
     .has_mask_registers = true,
     .passes = {ANY_CPU, .has_fma = true, .has_half_conversion = true},
     .wide = &wide_machine_16,
     .host_has_it = has_avx512},
    {.name = "avx2",
     .llvm_cpu = "x86-64-v3",
     .register_lanes = 8,
     .passes = {ANY_CPU, .has_fma = true, .has_half_conversion = true},
     .wide = &wide_machine_8,
     .host_has_it = has_avx2},
    {.name = "sse4",
     .llvm_cpu = "x86-64-v2",
     .register_lanes = 4,
     .passes = {ANY_CPU},
     .wide = &wide_machine_4,
     .host_has_it = has_sse4},
};

/* The lowering of AVX-512, for a CPU without it: LLVM splits each part in two. It is slow, and for tests. */
static const jit_isa *imitate_widest(const jit_isa *isa)
{
    static const jit_isa imitation = {.name = "avx2",
                                      .llvm_cpu = "x86-64-v3",
                                      .register_lanes = 16,
                                      .has_mask_registers = true,
                                      .passes = {ANY_CPU, .has_fma = true, .has_half_conversion = true},
                                      .wide = &wide_machine_8,
                                      .host_has_it = has_avx2};
    return isa->host_has_it == has_avx2 ? &imitation : isa;
}

#elif defined(__aarch64__)

static bool has_neon(void)
{
    return true;
}

static const jit_isa isas[] = {
    {.name = "neon",
     .llvm_cpu = "generic",
     .register_lanes = 4,
     .passes = {ANY_CPU, .has_fma = true, .has_half_conversion = true},
     .wide = &wide_machine_4,
     .host_has_it = has_neon},
};

static const jit_isa *imitate_widest(const jit_isa *isa)
{
    return isa;
}

#else
#error "Tilewave runs on x86-64 and AArch64"
#endif

const jit_isa *jit_isa_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(isas); i++) {
        if (strcmp(isas[i].name, name) == 0)
            return &isas[i];
    }
    return NULL;
}

static bool is_valid_cap(const char *cap)
{
    static const char *const names[] = {"", "avx512", "avx2", "sse4", "neon"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(names[i], cap) == 0)
            return true;
    }
    return false;
}

const jit_isa *jit_isa_choose(const char *cap, tw_error *error)
{
    if (!is_valid_cap(cap)) {
        error_format(error, "TILEWAVE_CPU is '%s'; expected avx512, avx2, sse4 or neon", cap);
        return NULL;
    }
    const jit_isa *best = jit_isa_find(cap);
    for (const jit_isa *isa = best ? best : isas; isa < isas + COUNT_OF(isas); isa++) {
        if (isa->host_has_it())
            return debug_has("as_avx512", NULL) ? imitate_widest(isa) : isa;
    }
    error_format(error, "this CPU lacks %s, the least that Tilewave needs", isas[COUNT_OF(isas) - 1].name);
    return NULL;
}
