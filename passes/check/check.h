/* The sanitizer: guards that find undefined and non-portable results while a shader runs.
 *
 * A site is one cause on one source line. Each invocation keeps a bit for each site, and hands the bits over
 * with `report` when it ends or is discarded. So no optimization can change how often a site counts. */
#pragma once

#include "ir/spirv/spirv.h"

enum {
    CHECK_SITES_PER_WORD = 32
};

typedef struct check_site {
    const char *kind, *message; /* static */
    ir_source_location source_location;
} check_site;

/* A zeroed one goes with a pipeline's shaders, in the order of their stages. */
typedef struct check_context {
    uint32_t vertex_outputs; /* a bit for each location */
    ARRAY(check_site) sites; /* of the latest shader, by bit, in its arena */
} check_context;

/* Stands for ir_read_spirv and pass_prepare, and adds the guards. Call it in ir_try. */
ir_module *check_read_shader(arena *a, arena *scratch, const ir_spirv_source *source, check_context *context,
                             tw_error *error);

/* How many words of 32 bits an invocation reports. */
static inline uint32_t check_word_count(size_t site_count)
{
    return (uint32_t)divide_up(site_count, CHECK_SITES_PER_WORD);
}
