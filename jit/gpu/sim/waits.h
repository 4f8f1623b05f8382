/* Finds a missing s_waitcnt.
 *
 * On the hardware, a memory instruction only starts its access, and adds one to a counter until that is done.
 * Nothing stops a later instruction from reading the register too early. The code must itself wait for the
 * counter to fall:
 *
 *   global_load_b32 v0, ...     vmcnt = 1
 *   global_load_b32 v1, ...     vmcnt = 2
 *   s_waitcnt vmcnt(1)          v0 is ready, and v1 may not be
 *
 * The simulator does every access at once, but assumes the worst: that an access is done only when a wait has
 * proved it. Accesses of one kind finish in order, so waiting for a count of N proves all but their last N.
 * Scalar loads finish in any order, and need a count of 0.
 */
#pragma once

#include "jit/gpu/sim/syntax.h"

typedef enum rdna_counter {
    RDNA_VMCNT,
    RDNA_LGKMCNT,
    RDNA_EXPCNT,
    RDNA_VSCNT,
    RDNA_COUNTER_COUNT
} rdna_counter;

/* The kinds of access. */
typedef enum rdna_event {
    RDNA_NO_EVENT,
    RDNA_VECTOR_LOAD,
    RDNA_VECTOR_STORE,
    RDNA_SCALAR_LOAD,
    RDNA_LDS_ACCESS,
    RDNA_PARAMETER_LOAD,
    RDNA_EXPORT, /* it reads its registers late, so they must not be written meanwhile */
    RDNA_EVENT_COUNT
} rdna_event;

/* What an instruction waits for, touches and starts. */
typedef struct rdna_timing {
    uint8_t waits;                      /* a bit for each rdna_counter */
    uint8_t counts[RDNA_COUNTER_COUNT]; /* that those must fall to */
    rdna_uses uses;
    rdna_event event;
    bool needs_stores; /* it lets another stage read what this one has stored */
} rdna_timing;

/* Accesses are numbered from 1, apart for each kind. */
typedef struct rdna_in_flight {
    uint32_t started[RDNA_EVENT_COUNT], finished[RDNA_EVENT_COUNT];
    struct {
        uint32_t number;
        rdna_event event;
    } latest[RDNA_MAX_VECTORS + RDNA_SCALAR_COUNT]; /* for each register */
} rdna_in_flight;

static inline void rdna_add_wait(rdna_timing *timing, rdna_counter counter, unsigned count)
{
    timing->waits |= 1u << counter;
    timing->counts[counter] = (uint8_t)count;
}

/* Call it before each instruction. False if that comes too early. */
bool rdna_track_waits(rdna_in_flight *in_flight, const rdna_timing *timing, tw_error *error);
