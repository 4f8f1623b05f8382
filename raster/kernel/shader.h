/* Linking: what the rasterizer needs to know about each optimized shader, and the layout of varyings and
 * descriptors that the shaders of a program share. */
#pragma once

#include "base/observe/protocol.h"
#include "ir/shader/interface.h"
#include "raster/kernel/resources.h"
#include "raster/resource/limits.h"

enum {
    RASTER_NO_VARYING = UINT8_MAX,
};

/* Between two stages, a vertex or a patch is an array of vectors of four words, one for each location that a
 * later stage needs. Its layout has a bit for each such location. */
typedef uint64_t raster_io_layout;

static inline uint32_t raster_io_stride(raster_io_layout layout)
{
    return (uint32_t)__builtin_popcountll(layout) * 4 * sizeof(uint32_t);
}

/* The byte offset of a word, which is 4 * location + component. */
static inline uint32_t raster_io_offset(raster_io_layout layout, uint32_t word)
{
    return raster_io_stride(layout & (((uint64_t)1 << word / 4) - 1)) + word % 4 * sizeof(uint32_t);
}

/* The modes of the two tessellation shaders together. */
typedef struct raster_tessellation {
    ir_domain domain;
    ir_spacing spacing;
    bool is_clockwise, makes_points;
    uint32_t patch_vertices; /* that the control shader makes */
} raster_tessellation;

/* The vertices in each primitive that the tessellator makes. */
static inline unsigned raster_tessellated_size(const raster_tessellation *modes)
{
    return modes->makes_points ? 1 : modes->domain == IR_DOMAIN_ISOLINES ? 2 : 3;
}

/* What the `observe` ops of a shader mean. */
typedef struct raster_observed_shader {
    uint64_t id; /* in the log */
    observe_sites sites;
    observe_counter *counters; /* mapped from their file */
    uint32_t counter_count;
    bool prints;
} raster_observed_shader;

typedef struct raster_shader {
    const ir_module *module;  /* NULL for a stage that the program lacks */
    uint64_t inputs, outputs; /* a bit for each location */
    uint32_t distances;       /* a bit for each clip distance that it writes, and then each cull distance */
    bool discards, writes_depth;
    uint64_t cost; /* the sum of its instructions' pass_cost */
    bool has_loop, has_barrier, has_image_ops;
    bool samples;        /* it has an op that takes a sampler */
    bool writes_buffers; /* it has a store or an atomic on a buffer or an image */
    bool observes_wave;  /* it can tell how its invocations are grouped into waves */
    bool writes_stencil, writes_sample_mask;
    bool writes_alpha;                        /* as a float, at location 0 */
    uint32_t builtin_inputs, builtin_outputs; /* a bit for each ir_builtin */
    uint32_t streams;                         /* a bit for each that it emits vertices on */
    uint64_t io[IR_IO_COUNT]; /* a bit for each location that `load_io` or `store_io` may reach */
    raster_io_layout input_layout, output_layout; /* of the vertices that it takes and makes */
    uint64_t textures;             /* a bit for each texture slot that its inlined image ops use */
    raster_accesses reads, writes; /* an atomic counts as a write */

    uint32_t site_count; /* the number of places that the sanitizer checks; at least 1 with the sanitizer, and
                            0 without */
    const struct raster_checked_shader *checked;
    const raster_observed_shader *observed; /* NULL unless it has observations */
    struct gpu_shader *machine_code;        /* NULL unless it runs on the simulator */
    struct raster_simulator *simulator;
} raster_shader;

typedef struct raster_linkage {
    raster_resources resources;

    /* For each component of each location, its index among a vertex's packed varyings. A component that
     * neither the fragment shader nor the clipper reads is not stored, and has RASTER_NO_VARYING.
     * `noperspective` inputs also need each vertex's w, which is then stored at `w_varying`. */
    uint8_t varyings[IR_IO_LOCATION_COUNT][4], w_varying;
    uint32_t varying_count;
    uint64_t flat_locations; /* the fragment shader sees the very bits of these */

    const raster_shader *last; /* the last pre-rasterization shader */
    bool needs_primitive_ids;  /* the fragment shader reads them, and no geometry shader supplies them */
    raster_io_layout patch_layout;
    raster_tessellation tessellation;
} raster_linkage;

void raster_linkage_init(raster_linkage *linkage);

/* Fails if the workgroup is empty or has more than RASTER_MAX_INVOCATIONS invocations. */
bool raster_check_compute_shader(const ir_module *module, tw_error *error);

/* A shader with only what needs no linking, which is enough to choose its width. */
raster_shader raster_summarize_shader(const ir_module *module);
/* Fills in `shader` from an optimized module, and adds its needs to `linkage`. False for a shader that asks
 * for what the rasterizer lacks. The linkage takes memory from the module's arena. */
bool raster_link_shader(raster_linkage *linkage, raster_shader *shader, const ir_module *module,
                        tw_error *error);

/* Makes the front end give each primitive's ID to the rasterizer, as if the fragment shader read it. */
void raster_link_primitive_ids(raster_linkage *linkage, raster_shader *fragment);

/* Decides how the linked shaders pass vertices on. `shaders` is indexed by stage. */
void raster_link_stages(raster_linkage *linkage, raster_shader shaders[IR_STAGE_COUNT]);

/* The words that a `load_io` or `store_io` may start at, with both ends included. */
typedef struct raster_word_range {
    uint32_t first, last;
} raster_word_range;
raster_word_range raster_io_range(const ir_instr *access);

static inline bool raster_writes_builtin(const raster_shader *shader, ir_builtin builtin)
{
    return shader->builtin_outputs >> builtin & 1;
}

static inline bool raster_prints(const raster_shader *shader)
{
    return shader->observed && shader->observed->prints;
}

/* The bytes of varyings in a vertex, rounded up to whole vectors of four floats. */
static inline uint32_t raster_varying_stride(const raster_linkage *linkage)
{
    return (uint32_t)align_up(linkage->varying_count, 4) * sizeof(float);
}
