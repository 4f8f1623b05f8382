/* What all the programs of a device are compiled with. */
#pragma once

#include "raster/check/check.h"
#include "raster/observe/observer.h"
#include "raster/program/sampler_functions.h"

typedef struct raster_compiler {
    ir_profile profile;  /* the GPU to emulate */
    raster_check *check; /* the sanitizer, or NULL when it is off */
    raster_observer *observer;
    jit *jit;
    raster_sampler_functions *sampler_functions;
} raster_compiler;

/* Sets up a zeroed compiler, which must not move afterwards, and must be freed even after a failure. */
bool raster_compiler_init(raster_compiler *compiler, const tw_config *config, tw_error *error);
/* Its kernels must have been freed. */
void raster_compiler_free(raster_compiler *compiler);
