/* The routines that kernels call for image ops (see kernel/routine.h). One is compiled when a wave first
 * needs it, by that wave's thread, and serves every program of the device from then on. */
#pragma once

#include "ir/invoke.h"
#include "jit/jit.h"

typedef struct raster_routines raster_routines;

/* NULL if memory runs out. The JIT and the profile must outlive it. */
raster_routines *raster_routines_create(jit *j, const ir_profile *profile);
/* `routines` may be NULL. */
void raster_routines_destroy(raster_routines *routines);

/* Does an op for a wave, once for each descriptor among its lanes. Its context is a raster_routines, and its
 * data a raster_op_signature. Any number of threads may call it. */
ir_host_function raster_run_routine;

/* False, with the reason, if a routine could not be compiled, so that some results were zeros. No kernel may
 * be running. */
bool raster_routines_check(const raster_routines *routines, tw_error *error);
