/* Finds the data races of one dispatch, whose workgroups run one after another on one thread.
 *
 * Two accesses to one place race if they are by different invocations, one of them writes, they are not both
 * atomic, and nothing orders them. So the verdict rests on the barriers and atomics between them, and not on
 * the order in which they happened to run. Two writes of the same value are let pass, since much sound code
 * has every invocation clear one counter. */
#pragma once

#include "passes/check/check.h"

typedef struct raster_races raster_races;

/* `granule` is the size of the smallest access: 1, 2 or 4 bytes. NULL if memory runs out. */
raster_races *raster_races_create(uint32_t invocations, uint32_t wave_width, uint32_t granule);
void raster_races_destroy(raster_races *races);
/* Whether the shadow memory has reached its limit, beyond which accesses are not followed. */
bool raster_races_is_full(const raster_races *races);

/* The bytes of its shared memory that the current workgroup has written. */
uint32_t raster_races_written_shared(const raster_races *races);

typedef struct raster_race_access {
    uintptr_t address;    /* or an offset in shared memory */
    uint32_t size, flags; /* check_access bits */
    uint32_t invocation, probe;
    bool is_shared;
    uint32_t value; /* a hash of what a plain write stores */
} raster_race_access;

typedef struct raster_race {
    check_cause cause; /* CHECK_CAUSE_COUNT for none */
    uint32_t other_probe;
    bool is_unwritten; /* it reads shared memory that nothing has written */
} raster_race;

void raster_races_begin_workgroup(raster_races *races);
/* Returning the verdict by value would stall the CPU, which cannot forward its narrow stores to one load. */
void raster_races_access(raster_races *races, const raster_race_access *access, raster_race *race);
/* A barrier or a fence, with its ir_sync bits, in some invocations of one wave. */
void raster_races_sync(raster_races *races, uint32_t probe, uint32_t sync, const uint32_t *invocations,
                       unsigned count);

/* Whether the invocation has waited at a barrier that the workgroup has not yet been seen to pass. */
bool raster_races_has_waited(const raster_races *races, uint32_t invocation);
/* Lets the workgroup pass its barrier. Call it when such an invocation runs again, and at the workgroup's
 * end. It returns whether all invocations were at the same one. If not, `probes` gets the one that each
 * waited at, or UINT32_MAX. */
bool raster_races_pass_barrier(raster_races *races, uint32_t *probes);
