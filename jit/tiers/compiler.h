/* What a `jit` holds, and the steps of jit.c that kernel.c builds on. */
#pragma once

#include "jit/kernel.h"
#include "jit/tiers/backend.h"
#include "jit/tiers/headroom.h"
#include "jit/tiers/service.h"

/* When kernels are compiled. All but the first are for tests, and TILEWAVE_DEBUG picks them. */
typedef enum jit_tiering {
    JIT_WHEN_HOT,
    JIT_NEVER,
    JIT_BEFORE_FIRST_RUN,
    JIT_AT_RANDOM, /* after an amount of work that follows from the seed; the run waits for the code */
} jit_tiering;

struct jit {
    const jit_isa *isa;
    jit_tiering tiering;
    unsigned swap_seed;
    digest identity; /* of this build and its settings */
    cache cache;
    watchdog_alarm alarm;

    const jit_backend *_Atomic backend; /* NULL until it is needed */
    jit_linker linker;
    jit_headroom headroom;
    atomic_uint_fast64_t unkeyed_count;
    jit_service service;

    pthread_mutex_t kernels_lock;                   /* around the lists, and each kernel's references */
    LIST_HEAD(jit_bucket, jit_kernel) kernels[256]; /* a hash table, by key */
};

/* The name of a kernel's function. No two that are loaded may have the same key. */
typedef struct jit_symbol {
    digest key;
    char name[96];
} jit_symbol;

jit_symbol jit_symbol_for(const ir_module *module, digest key);

/* The SIMD instructions that a finished module would roughly become. LLVM's time and memory follow it. */
uint64_t jit_count_vector_ops(const jit *j, const ir_module *module, unsigned width);

/* jit_compile, with a given symbol. The object file is also stored in the cache `kept`, unless that is NULL.
 */
jit_code *jit_compile_as(jit *j, const ir_module *module, unsigned width, const jit_symbol *symbol,
                         const cache *kept, tw_error *error);
/* Loads from the disk cache. NULL for a miss, and for an object that cannot be linked. */
jit_code *jit_load(jit *j, arena *scratch, const jit_symbol *symbol);
