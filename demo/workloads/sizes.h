/* What the workloads' C and GLSL must agree on. Both include this file. */
#ifndef TILEWAVE_WORKLOAD_SIZES_H
#define TILEWAVE_WORKLOAD_SIZES_H

#define WORKLOAD_LIGHTS 32
#define WORKLOAD_MATRIX_SIDE 512
#define WORKLOAD_MATRIX_TILE 16

#endif
