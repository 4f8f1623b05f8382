/* The just-in-time (JIT) compiler: turns a kernel into machine code for this CPU. The rasterizer uses it
 * through jit/kernel.h, which decides when that is worth the time. */
#pragma once

#include <stdio.h>

#include "base/config.h"
#include "base/os/cache.h"
#include "base/thread/watchdog.h"
#include "jit/wide/wide.h"
#include "passes/pipeline.h"

typedef struct jit jit;
typedef struct jit_code jit_code;

/* Runs one wave with all its lanes active. `param` N is the low bits of params[N]. The thread must be in IEEE
 * floating-point mode. */
typedef void jit_entry(const uint64_t *params);

typedef enum jit_listing {
    JIT_LISTING_LLVM,
    JIT_LISTING_ASM,
} jit_listing;

/* A compiler for the best instruction set that the CPU has, up to the one that TILEWAVE_CPU names. NULL on
 * failure. Any number of threads may use it at once. LLVM is not started until it is needed. */
jit *jit_create(const tw_config *config, tw_error *error);
/* The same, but for the instruction set named even if this CPU lacks it. Its code may be listed, not run. */
jit *jit_create_for_listing(const tw_config *config, tw_error *error);
/* Its kernels and its code must have been freed. It drops the compiles that have not begun. It waits for
 * the others, but where that is safe, only for a second. */
void jit_destroy(jit *j);

const pass_target *jit_pass_target(const jit *j);
/* The instruction set in use, as TILEWAVE_CPU spells it. */
const char *jit_isa_name(const jit *j);
/* The 32-bit lanes in one register. */
unsigned jit_register_lanes(const jit *j);
/* The wide interpreter for that instruction set. */
const wide_machine *jit_wide_machine(const jit *j);

/* The alarm that the watched loops in all of this compiler's code poll. */
watchdog_alarm *jit_alarm(jit *j);

/* The disk cache, which may be off. */
const cache *jit_cache(const jit *j);
/* Starts a disk cache key for one kind of entry. It covers the build, the instruction set, TILEWAVE_DEBUG and
 * the profile. */
digest jit_begin_key(const jit *j, const char *kind, const ir_profile *profile);

/* False if an optimized shader is so large that any kernel of that width built from it would pass a limit.
 * Call it in ir_try. */
bool jit_check_limits(const jit *j, const ir_module *shader, unsigned width, tw_error *error);

/* Compiles a module that has been through pass_finish, for waves of `width` lanes: a power of two from 4 to
 * IR_MAX_WIDTH. NULL on failure. Call it in ir_try. */
jit_code *jit_compile(jit *j, const ir_module *module, unsigned width, tw_error *error);
jit_entry *jit_code_entry(const jit_code *code);
void jit_code_free(jit_code *code);

/* Prints what jit_compile would make. */
bool jit_list(jit *j, const ir_module *module, unsigned width, jit_listing listing, FILE *out,
              tw_error *error);
