/* The sanitizer: run-time checks that find undefined and non-portable results in a shader.
 *
 * A site is one cause on one source line. Each invocation keeps one bit for each site, and hands the bits
 * over with `report` when it ends or is discarded. A site therefore counts at most once an invocation,
 * however the optimizer has copied or merged its code.
 *
 * What one invocation cannot judge alone, such as a race, it hands to the host with a `probe`.
 */
#pragma once

#include "base/finding/details.h"
#include "ir/spirv/spirv.h"

enum {
    CHECK_SITES_PER_WORD = 32,
    CHECK_MAX_PROBE_WORDS = 5
};

typedef enum check_cause {
#define CAUSE(id, kind, message) CHECK_##id,
#include "passes/check/causes.def"
    CHECK_CAUSE_COUNT
} check_cause;

typedef struct check_cause_text {
    const char *kind, *message; /* NULL for a fact about a fragment */
} check_cause_text;

extern const check_cause_text check_causes[CHECK_CAUSE_COUNT];

/* The bit of such a fact, in the first word that a fragment shader reports. */
static inline uint32_t check_fact_bit(check_cause fact)
{
    return 1u << (fact - CHECK_IS_DISCARDED);
}

typedef struct check_site {
    check_cause cause;
    ir_source_location source_location;
    uint32_t output;     /* the location of CHECK_UNWRITTEN_ALPHA */
    finding_calls calls; /* none if the line is reached in several ways */
} check_site;

/* Each comment lists the words that the probe passes. A plain write adds a hash of its value. An access
 * returns 1 where it reads undefined contents. */
typedef enum check_probe_kind {
    CHECK_PROBE_OPERANDS,  /* those of a check that has failed */
    CHECK_PROBE_SYNC,      /* none */
    CHECK_PROBE_UNWRITTEN, /* none; it returns 1 if any shared memory is still unwritten */
    CHECK_PROBE_SHARED,    /* the byte offset */
    CHECK_PROBE_BUFFER,    /* likewise */
    CHECK_PROBE_ADDRESS,   /* likewise */
    CHECK_PROBE_STORAGE,   /* the column, row, slice and sample */
    CHECK_PROBE_FETCH,     /* the column, row, slice and level */
    CHECK_PROBE_SAMPLE,    /* three coordinates and the level of detail, as floats */
} check_probe_kind;

typedef enum check_access {
    CHECK_READS = 1 << 0,
    CHECK_WRITES = 1 << 1,
    CHECK_IS_ATOMIC = 1 << 2,
    CHECK_IS_COHERENT = 1 << 3,
    CHECK_IS_ZEROED = 1 << 4, /* shared memory that starts as zeros */
} check_access;

typedef struct check_probe {
    check_probe_kind kind;
    ir_source_location source_location;
    finding_calls calls;
    uint32_t flags; /* check_access bits, or the ir_sync bits; for operands, a bit for each that is a float */
    uint32_t size;  /* of an access in bytes, or the number of operands; for a sample, its ir_image_shape */
    uint32_t alignment; /* of an access to bytes: the size of one component */
    uint32_t site;      /* of operands */

    /* Of an access through a descriptor. */
    bool has_binding, is_partial;
    ir_binding binding;
} check_probe;

/* The outputs that a shader stores, and those that all its invocations write. A bit stands for a location. */
typedef struct check_varyings {
    uint32_t stored;
    uint32_t always_written[IR_MAX_COMPONENTS]; /* by component */
} check_varyings;

/* The state that passes from one shader of a pipeline to the next. Start with a zeroed one, and read the
 * shaders in the order of their stages. */
typedef struct check_context {
    check_varyings varyings;   /* of the latest pre-rasterization shader */
    ARRAY(check_site) sites;   /* of the shader read last, by bit number, in that shader's arena */
    ARRAY(check_probe) probes; /* likewise */
} check_context;

/* Does the work of ir_read_spirv and pass_prepare, and adds the checks. Call it in ir_try. */
ir_module *check_read_shader(arena *a, arena *scratch, const ir_spirv_source *source, check_context *context,
                             tw_error *error);

/* How many words of 32 bits an invocation reports. */
static inline uint32_t check_word_count(size_t site_count)
{
    return (uint32_t)divide_up(site_count, CHECK_SITES_PER_WORD);
}
