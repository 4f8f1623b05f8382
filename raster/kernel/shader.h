/* Linking: what the rasterizer needs to know about each optimized shader, and the layout of varyings and
 * descriptors that the shaders of a program share. */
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
    bool discards, writes_depth;
    bool writes_buffers; /* it has a store or an atomic on a buffer or an image */
    bool observes_wave;  /* it can tell how its invocations are grouped into waves */
    bool writes_stencil, writes_sample_mask;
    bool writes_alpha; /* as a float, at location 0 */
    uint64_t textures; /* a bit for each texture slot that its inlined image ops use */

    uint32_t site_count; /* the number of places that the sanitizer checks, or 0 without the sanitizer */
    const struct raster_site_tallies *tallies;
} raster_shader;

typedef struct raster_linkage {
    raster_resources resources;

    /* For each component of each location, its index among a vertex's packed varyings. A component that
     * neither the fragment shader nor the clipper reads is not stored, and has RASTER_NO_VARYING.
     * `noperspective` inputs also need each vertex's w, which is then stored at `w_varying`. */
    uint8_t varyings[IR_LOCATION_COUNT][4], w_varying;
    uint32_t varying_count;
} raster_linkage;

void raster_linkage_init(raster_linkage *linkage);

/* Fails if the workgroup is empty or has more than RASTER_MAX_INVOCATIONS invocations. */
bool raster_check_compute_shader(const ir_module *module, tw_error *error);

/* Fills in `shader` from an optimized module, and adds its needs to `linkage`. False for a shader that asks
 * for what the rasterizer lacks. The linkage takes memory from the module's arena. */
bool raster_link_shader(raster_linkage *linkage, raster_shader *shader, const ir_module *module,
                        tw_error *error);

/* The bytes of varyings in a vertex, rounded up to whole vectors of four floats. */
static inline uint32_t raster_varying_stride(const raster_linkage *linkage)
{
    return (uint32_t)align_up(linkage->varying_count, 4) * sizeof(float);
}
