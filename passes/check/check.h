/* The sanitizer: run-time checks that find undefined and non-portable results in a shader.
 *
 * A site is one cause on one source line. Each invocation keeps one bit for each site, and hands the bits
 * over with `report` when it ends or is discarded. A site therefore counts at most once an invocation,
 * however the optimizer has copied or merged its code.
 */
#pragma once

#include "ir/spirv/spirv.h"

enum {
    CHECK_SITES_PER_WORD = 32
};

typedef struct check_site {
    const char *kind, *message; /* static */
    ir_source_location source_location;
} check_site;

/* The state that passes from one shader of a pipeline to the next. Start with a zeroed one, and read the
 * shaders in the order of their stages. */
typedef struct check_context {
    uint32_t vertex_outputs; /* a bit for each location that the latest pre-rasterization shader writes */
    ARRAY(check_site) sites; /* of the shader read last, by bit number, in that shader's arena */
} check_context;

/* Does the work of ir_read_spirv and pass_prepare, and adds the checks. Call it in ir_try. */
ir_module *check_read_shader(arena *a, arena *scratch, const ir_spirv_source *source, check_context *context,
                             tw_error *error);

/* How many words of 32 bits an invocation reports. */
static inline uint32_t check_word_count(size_t site_count)
{
    return (uint32_t)divide_up(site_count, CHECK_SITES_PER_WORD);
}
