/* cmocka, with the headers that it expects to find before it. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

/* The exit status of a test program that cannot run here, or not all of it. CTest reports it as skipped. */
enum {
    TEST_SKIPPED = 77
};

/* No test writes to the user's cache, or passes because of what is there. */
__attribute__((constructor)) static void test_leave_cache_alone(void)
{
    setenv("TILEWAVE_CACHE", "off", 1);
}

/* The next number of a seeded sequence (SplitMix64), the same on every machine. */
static inline uint64_t test_random(uint64_t *state)
{
    uint64_t z = *state += 0x9e3779b97f4a7c15u;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9u;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebu;
    return z ^ (z >> 31);
}

/* A seeded number in [low, high). */
static inline float test_random_float(uint64_t *state, float low, float high)
{
    return low + (high - low) * (float)(test_random(state) >> 40) * 0x1p-24f;
}
