/* Vertex and pixel shaders on the simulator. These functions stand for the hardware that starts a wave, with
 * its inputs in registers and in the LDS, and that takes its exports. */
#pragma once

#include "jit/gpu/sim/rdna.h"

enum {
    RDNA_MAX_ATTRIBUTES = 32,
    RDNA_MAX_QUADS = RDNA_MAX_LANES / 4,
    RDNA_MAX_USER_SCALARS = 16,
};

/* The targets of `exp`. */
enum {
    RDNA_EXPORT_COLOR = 0,
    RDNA_EXPORT_DEPTH = 8,
    RDNA_EXPORT_POSITION = 12,
    RDNA_EXPORT_PRIMITIVE = 20,
    RDNA_EXPORT_COUNT
};

/* A pixel shader's inputs, by their bit in SPI_PS_INPUT_ENA. */
enum {
    RDNA_PERSPECTIVE_CENTRE = 1,
    RDNA_PERSPECTIVE_CENTROID = 2,
    RDNA_LINEAR_CENTRE = 5,
    RDNA_LINEAR_CENTROID = 6,
    RDNA_POSITION = 8, /* x, y, z and w have a bit each */
    RDNA_FRONT_FACE = 12,
    RDNA_PIXEL_INPUT_COUNT = 16
};

/* What a driver sets for a shader, and its object does not say. */
typedef struct rdna_shader_state {
    unsigned lanes;
    bool flushes_denormals; /* of f32 */
} rdna_shader_state;

typedef struct rdna_user_scalars {
    uint32_t words[RDNA_MAX_USER_SCALARS];
    unsigned count;
} rdna_user_scalars;

typedef struct rdna_exports {
    rdna_row values[RDNA_EXPORT_COUNT][4];
    uint8_t channels[RDNA_EXPORT_COUNT]; /* a bit for each that was exported */
    uint64_t live;                       /* the lanes that made the last export of a colour or a position */
    bool is_done;
    uint32_t allocation; /* what an NGG shader has asked room for */
} rdna_exports;

/* An attribute of one primitive: for each channel, its value at the first vertex, and the second's and the
 * third's differences from that. */
typedef uint32_t rdna_parameter[4][3];

typedef struct rdna_pixel_wave {
    rdna_user_scalars user;
    uint64_t covered; /* the other lanes of their quads are helpers */
    const rdna_row
        *inputs[RDNA_PIXEL_INPUT_COUNT]; /* one row for each register; NULL leaves them undefined */
    uint32_t new_primitives;             /* a bit for each quad whose primitive is not the last one's */
    rdna_parameter parameters[RDNA_MAX_QUADS][RDNA_MAX_ATTRIBUTES]; /* by primitive */
} rdna_pixel_wave;

/* An NGG workgroup of one wave, in passthrough mode. Each of its vertices is a primitive too: a point. */
typedef struct rdna_vertex_wave {
    rdna_user_scalars user;
    unsigned count;
    uint32_t ring_offset; /* in bytes, a multiple of 512 */
    rdna_row vertices, instances;
} rdna_vertex_wave;

/* rdna_load, for an object that has a section .AMDGPU.config. */
rdna_kernel *rdna_load_shader(const void *object, size_t size, const char *name, rdna_shader_state state,
                              tw_error *error);

/* These fail as rdna_run does, and also if the shader ends without the exports that its stage owes. */
bool rdna_run_pixels(rdna_kernel *shader, const rdna_environment *environment, const rdna_pixel_wave *wave,
                     rdna_exports *exports, tw_error *error);
bool rdna_run_vertices(rdna_kernel *shader, const rdna_environment *environment, const rdna_vertex_wave *wave,
                       rdna_exports *exports, tw_error *error);
