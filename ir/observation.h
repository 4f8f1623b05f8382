/* Observations: the `observe` ops with which a shader reports its values to a trace, to debugPrintfEXT and
 * the like. Each belongs to a site, which says what the values mean. passes/observe/ has the whole method. */
#pragma once

#include "base/observe/protocol.h"
#include "ir/builder.h"

/* What one shader has to report. It lives in the arena of the shader's module. */
typedef struct ir_observations {
    uint32_t wanted; /* a bit for each observe_kind */
    observe_sites sites;
    hash_map resource_names; /* by ir_binding */
    uint32_t counter_count;
    const observe_request *request; /* for OBSERVE_NUDGE */
} ir_observations;

/* `o` may be NULL. */
static inline bool ir_wants(const ir_observations *o, observe_kind kind)
{
    return o && o->wanted >> kind & 1;
}

/* The values of an observation, as they are gathered. A zeroed list is empty. */
typedef struct ir_observed {
    ir_instr *values[OBSERVE_MAX_WORDS];
    unsigned count;
    char types[2 * OBSERVE_MAX_WORDS + 1];
} ir_observed;

/* Adds each component of a value, as far as there is room. */
void ir_observed_add(ir_builder *b, ir_observed *list, ir_instr *value, bool is_signed);
void ir_observed_end_group(ir_observed *list);

/* Adds a site at the builder's source location, with copies of its texts. Returns its index. */
uint32_t ir_add_site(const ir_builder *b, ir_observations *o, observe_site site);
/* Adds a site and its `observe`. `list` may be NULL. */
ir_instr *ir_observe(ir_builder *b, ir_observations *o, observe_kind kind, const char *name,
                     const ir_observed *list);

/* Makes an `observe` report only where `condition` holds too. The builder must be before it. */
static inline void ir_observe_only_if(ir_builder *b, ir_instr *observe, ir_instr *condition)
{
    ir_set_source(observe, 0, ir_and(b, ir_source(observe, 0), condition));
}
