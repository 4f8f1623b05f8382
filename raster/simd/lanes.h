/* Code that works on several triangles at once, one in each lane of a SIMD register, is in files named
 * *_simd.c. Each is compiled once for 4 lanes (SSE4.1 or NEON), and on x86-64 again for 8 (AVX2). Both
 * builds give the same results in the same order.
 *
 * A function `f` of such a file exists as `f_4` and `f_8`. Its callers choose one when the device is
 * created.
 */
#pragma once

#ifndef RASTER_LANES
#define RASTER_LANES 4
#endif

enum {
    RASTER_MAX_LANES = 8
};

#define RASTER_SIMD_PASTE(name, lanes) name##_##lanes
#define RASTER_SIMD_EXPAND(name, lanes) RASTER_SIMD_PASTE(name, lanes)
/* The name under which this build defines a function. */
#define RASTER_SIMD_NAME(name) RASTER_SIMD_EXPAND(name, RASTER_LANES)

/* The build for an instruction set with that many 32-bit lanes in a register. */
#if defined(__x86_64__)
#define RASTER_SIMD_CHOOSE(name, register_lanes) ((register_lanes) >= 8 ? name##_8 : name##_4)
#else
#define RASTER_SIMD_CHOOSE(name, register_lanes) ((void)(register_lanes), name##_4)
#endif
