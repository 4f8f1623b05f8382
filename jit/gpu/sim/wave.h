/* The state of a running wave, and access to its registers. */
#pragma once

#include "jit/gpu/sim/object.h"
#include "jit/gpu/sim/syntax.h"

enum {
    RDNA_MAX_LANES = 64
};

/* What the waves of a workgroup have in common. */
typedef struct rdna_group {
    const rdna_object *object;
    ARRAY(rdna_region) regions;
    uint8_t *shared;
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
    uint32_t (*vectors)[RDNA_MAX_LANES];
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

static inline bool rdna_is_register(const rdna_operand *operand)
{
    return operand->kind == RDNA_VECTOR || operand->kind == RDNA_SCALAR;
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
