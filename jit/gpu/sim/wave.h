/* The state of a running wave, and access to its registers. */
#pragma once

#include "jit/gpu/sim/object.h"
#include "jit/gpu/sim/syntax.h"
#include "jit/gpu/sim/waits.h"

/* What the waves of a workgroup have in common. */
typedef struct rdna_group {
    const rdna_object *object;
    ARRAY(rdna_region) regions;
    const rdna_environment *environment;
    uint8_t *shared;
    rdna_exports *exports;         /* NULL in a compute kernel */
    const rdna_pixel_wave *pixels; /* NULL but in a pixel shader */
    tw_error *error;
} rdna_group;

typedef enum rdna_wave_state {
    RDNA_RUNNING,
    RDNA_AT_BARRIER,
    RDNA_ENDED,
} rdna_wave_state;

typedef struct rdna_wave {
    const rdna_group *group;
    rdna_wave_state state;
    uint64_t pc; /* the address of the next instruction */
    unsigned lanes;
    uint32_t mode;
    uint32_t scalars[RDNA_SCALAR_COUNT];
    rdna_row *vectors;
    rdna_in_flight in_flight;
    uint8_t *scratch; /* one lane's after another's */
} rdna_wave;

/* `lane` is the number of each set bit in turn. */
#define foreach_lane(lane, mask)                                                            \
    for (uint64_t rest_ = (mask), (lane); rest_ && ((lane) = __builtin_ctzll(rest_), true); \
         rest_ &= rest_ - 1)

/* Register `index` of those that a vector or scalar operand names. */
static inline uint32_t *rdna_register(rdna_wave *w, const rdna_operand *operand, unsigned index,
                                      unsigned lane)
{
    index += operand->first;
    return operand->kind == RDNA_VECTOR ? &w->vectors[index][lane] : &w->scalars[index];
}

/* The first 64 bits of an operand, without its modifiers. */
static inline uint64_t rdna_read(rdna_wave *w, const rdna_operand *operand, unsigned lane)
{
    if (!rdna_is_register(operand))
        return operand->constant;
    uint64_t high = operand->count > 1 ? *rdna_register(w, operand, 1, lane) : 0;
    return high << 32 | *rdna_register(w, operand, 0, lane);
}

static inline void rdna_write(rdna_wave *w, const rdna_operand *operand, unsigned lane, uint64_t bits)
{
    if (!rdna_is_register(operand))
        return;
    *rdna_register(w, operand, 0, lane) = (uint32_t)bits;
    if (operand->count > 1)
        *rdna_register(w, operand, 1, lane) = bits >> 32;
}

/* Writes the half of a register that the operand names, and keeps the other. */
static inline void rdna_write_half(rdna_wave *w, const rdna_operand *operand, unsigned lane, uint16_t bits)
{
    unsigned shift = operand->high ? 16 : 0;
    rdna_write(w, operand, lane,
               (rdna_read(w, operand, lane) & ~(0xffffu << shift)) | (uint32_t)bits << shift);
}

/* EXEC or VCC, as an operand of `bits` bits. */
static inline rdna_operand rdna_mask_operand(unsigned first, unsigned bits)
{
    return (rdna_operand){RDNA_SCALAR, .first = first, .count = bits / 32};
}

static inline uint64_t rdna_mask(rdna_wave *w, unsigned first)
{
    rdna_operand operand = rdna_mask_operand(first, w->lanes);
    return rdna_read(w, &operand, 0);
}

static inline void rdna_set_exec(rdna_wave *w, uint64_t lanes)
{
    rdna_operand exec = rdna_mask_operand(RDNA_EXEC, 64);
    rdna_write(w, &exec, 0, lanes);
}

/* The word that a pixel shader is given, and must put in M0 to load parameters. The first quad has no bit. */
static inline uint32_t rdna_primitive_mask(const rdna_pixel_wave *wave)
{
    return wave->new_primitives >> 1 << 16;
}
