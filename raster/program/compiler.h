/* What all the programs of a device are compiled with. */
#pragma once

#include "raster/check/check.h"
#include "raster/observe/observer.h"
#include "raster/program/sampler_functions.h"
#include "raster/simulate/simulator.h"

typedef struct raster_compiler {
    ir_profile profile;  /* the GPU to emulate */
    raster_check *check; /* the sanitizer, or NULL when it is off */
    raster_observer *observer;
    jit *jit;
    raster_sampler_functions *sampler_functions;
    raster_simulator *simulator; /* NULL while shaders run on the CPU */
} raster_compiler;

/* Sets up a zeroed compiler, which must not move afterwards, and must be freed even after a failure. */
bool raster_compiler_init(raster_compiler *compiler, const tw_config *config, tw_error *error);
/* Its kernels must have been freed. */
void raster_compiler_free(raster_compiler *compiler);

/* False, with the reason, if a sampler function or a simulated wave has failed. No kernel may be running. */
bool raster_compiler_check(const raster_compiler *compiler, tw_error *error);
