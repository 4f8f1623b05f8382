/* Models of the units that compute special functions on NVIDIA's and AMD's GPUs, to hold the profiles
 * against. Their tables are read from HARDWARE. Each function skips the test if its table is not there. */
#pragma once

#include <stdbool.h>

/* rcp, rsq, sqrt, exp2 or log2 as NVIDIA computes it. x is from 1 to 2, or to 4 for the roots. */
float model_nvidia_function(const char *name, float x);
float model_nvidia_sine(float angle, bool is_cosine);

/* The sine of a number of turns. It has AMD's cubics, but rounds only once. */
float model_amd_sine(float turns, bool is_cosine);
/* The multiplication that AMD's compilers put before that. */
float model_amd_turns(float angle);
