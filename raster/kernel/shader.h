/* Optimized shaders, and how they meet each other and their descriptors. */
#pragma once

#include "ir/shader/interface.h"
#include "raster/kernel/resources.h"
#include "raster/resource/limits.h"

enum {
    RASTER_NO_VARYING = UINT8_MAX,
};

typedef struct raster_shader {
    const ir_module *module;  /* NULL for an absent fragment shader */
    uint64_t inputs, outputs; /* a bit for each location */
    uint32_t distances;       /* a bit for each clip distance that it writes, and then each cull distance */
    bool discards, writes_depth, writes_buffers, observes_wave;
    bool writes_stencil, writes_sample_mask;
    bool writes_alpha; /* as a float, at location 0 */
    uint64_t textures; /* a bit for each slot that it can inline */

    uint32_t site_count; /* the sanitizer's, or 0 */
    const struct raster_site_tallies *tallies;
} raster_shader;

typedef struct raster_linkage {
    raster_resources resources;

    /* The components that the fragment shader or the clipper reads are packed into a vertex's varyings; the
     * rest are dropped. Interpolation without perspective needs the vertex's w there too. */
    uint8_t varyings[IR_LOCATION_COUNT][4], w_varying;
    uint32_t varying_count;
} raster_linkage;

void raster_linkage_init(raster_linkage *linkage);

/* False for a workgroup size that no program may have. */
bool raster_check_compute_shader(const ir_module *module, tw_error *error);

/* Fills in `shader` from an optimized module, and adds its needs to `linkage`. False for a shader that asks
 * for what the rasterizer lacks. The linkage takes memory from the module's arena. */
bool raster_link_shader(raster_linkage *linkage, raster_shader *shader, const ir_module *module,
                        tw_error *error);

/* Bytes of varyings in a vertex: whole vectors of four. */
static inline uint32_t raster_varying_stride(const raster_linkage *linkage)
{
    return (uint32_t)align_up(linkage->varying_count, 4) * 4;
}
