/* The device's cache of sampler functions: the code that a kernel calls for an image op that it has not
 * inlined (see raster/kernel/stage/sampler_function.h). A function is built when a wave first needs it,
 * on that wave's thread, and serves every program of the device from then on. */
#pragma once

#include "ir/invoke.h"
#include "jit/jit.h"

typedef struct raster_sampler_functions raster_sampler_functions;

/* NULL if memory runs out. The JIT and the profile must outlive it. */
raster_sampler_functions *raster_sampler_functions_create(jit *j, const ir_profile *profile);
/* `table` may be NULL. */
void raster_sampler_functions_destroy(raster_sampler_functions *table);

/* Does an op for a wave, once for each descriptor among its lanes. Its context is a raster_sampler_functions,
 * and its data a raster_op_signature. Any number of threads may call it. */
ir_host_function raster_run_sampler_function;

/* False, with the reason, if a function could not be built, so that some results were zeros. No kernel
 * may be running. */
bool raster_sampler_functions_check(const raster_sampler_functions *table, tw_error *error);
