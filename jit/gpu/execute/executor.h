/* The RDNA3 simulator as an executor of the rasterizer's shaders.
 *
 * The executor does what a GPU's driver would: it compiles a shader, lays its resources out as the ABI in
 * docs/gpu-targets.md says, and starts its waves. The rasterizer keeps the fixed function, and is the texture
 * unit too. The two meet through a table of functions, since the driver loads the executor only when asked.
 */
#pragma once

#include "ir/shader/interface.h"
#include "ir/spirv/spirv.h"
#include "jit/gpu/launch/layout.h"
#include "jit/gpu/sim/buffer.h"
#include "jit/gpu/sim/rdna.h"

/* The library lies beside the driver, and must be of the same build. */
#define GPU_EXECUTOR_FILE "libtilewave_gpu.so"

/* A shader as machine code. */
typedef struct gpu_shader gpu_shader;

/* What goes into and comes out of one wave of a vertex or fragment shader. The rows hold bits. */
typedef struct gpu_wave {
    rdna_row is_live; /* the lane has a vertex, or a covered pixel; afterwards, one that was not discarded */
    rdna_row vertex_index, instance_index;
    rdna_row barycentrics[2][2]
                         [2]; /* by whether they lack perspective, and whether they are at the centroid */
    rdna_row frag_coord[4], is_front_facing;
    const uint32_t *varyings[3][RDNA_MAX_LANES]; /* of the vertices of each lane's triangle */
    rdna_row outputs[4 * IR_IO_LOCATION_COUNT];  /* by word */
    rdna_row depth;
} gpu_wave;

/* A draw's or a dispatch's state, and the wave or the workgroup to run. */
typedef struct gpu_work {
    const uint8_t *push_constants;
    size_t push_size;
    /* Fills in a zeroed descriptor, and for a buffer, its memory. */
    void (*describe)(void *context, gpu_binding binding, uint32_t element, gpu_descriptor *descriptor,
                     rdna_region *memory);
    rdna_texture_unit *texture_unit;
    void *context; /* of those two */

    /* A vertex shader's. The buffers' formats are numbers that the executor finds. */
    struct {
        rdna_buffer buffer;
        rdna_format format;
    } attributes[IR_MAX_LOCATIONS];
    uint32_t per_instance, base_vertex, base_instance, draw_index;

    /* A fragment shader's: where each component of each location is among a vertex's varyings, or UINT8_MAX.
     */
    const uint8_t (*varyings)[4];

    uint32_t workgroup[3], workgroup_count[3];
    gpu_wave wave;
    uint64_t executed; /* each run adds its instructions */
} gpu_work;

typedef struct gpu_executor {
    /* The source's profile sets the size of the waves. NULL on failure. */
    gpu_shader *(*compile)(const ir_spirv_source *source, bool exact_math, tw_error *error);
    void (*free)(gpu_shader *shader);
    /* Any number of threads may run one shader at once. */
    bool (*run)(const gpu_shader *shader, gpu_work *work, tw_error *error);
} gpu_executor;

__attribute__((visibility("default"))) const gpu_executor *tilewave_gpu_executor(void);
