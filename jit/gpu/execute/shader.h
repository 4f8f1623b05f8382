/* The inside of the executor: a compiled shader, and how each stage is started. */
#pragma once

#include "jit/gpu/execute/executor.h"
#include "jit/gpu/sim/graphics.h"

struct gpu_shader {
    rdna_kernel *code;
    gpu_layout layout;
    ir_stage stage;
    unsigned lanes;
    uint32_t inputs, outputs; /* a bit for each of the shader's own locations */
    uint32_t distances;       /* as amd_written_distances gives them */
    bool writes_point_size;
    bool uses_addresses;      /* buffer device addresses, which may point anywhere */
    unsigned point_attribute; /* IR_MAX_LOCATIONS if it reads no gl_PointCoord */
};

/* What a wave can reach. */
typedef struct gpu_launch {
    arena memory;
    uint64_t root;
    ARRAY(rdna_region) regions;
    rdna_environment environment;
} gpu_launch;

/* Lets the wave reach more memory. False if the launch's own runs out. */
bool gpu_add_region(gpu_launch *launch, rdna_region region);

/* graphics.c */
bool gpu_run_vertex_wave(const gpu_shader *shader, gpu_launch *launch, gpu_work *work, tw_error *error);
bool gpu_run_pixel_wave(const gpu_shader *shader, gpu_launch *launch, gpu_work *work, tw_error *error);
