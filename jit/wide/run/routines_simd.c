/* The routines that gain most from SIMD instructions, for waves of at least one vector. This file is compiled
 * once for each instruction set. */
#include "jit/wide/run/routines.h"
#include "jit/wide/run/vector.h"

VECTOR_FUNCTION vector vector_of(wide_frame *frame, wide_operand operand, size_t lane)
{
    const uint32_t *first = wide_lane(frame, operand, lane);
    return operand.stride ? *(const vector *)first : vector_splat(*first);
}

VECTOR_FUNCTION void set_result(const wide_call *call, wide_frame *frame, size_t word, size_t lane,
                                vector value)
{
    *(vector *)wide_lane(frame, call->results[word], lane) = value;
}

VECTOR_FUNCTION bool are_equal(vector a, vector b)
{
    return !vector_any((vector)(a != b));
}

VECTOR_FUNCTION uint32_t word_at(uintptr_t address)
{
    uint32_t word;
    memcpy(&word, (const void *)address, sizeof word);
    return word;
}

/* Loads the word at address + offset for each lane. Like the JIT, it avoids the gather instructions. */
VECTOR_FUNCTION vector load_words(uintptr_t address, vector offsets)
{
    static const union {
        uint32_t lanes[16];
        vector offsets;
    } in_a_row = {{0, 4, 8, 12, 16, 20, 24, 28, 32, 36, 40, 44, 48, 52, 56, 60}};
    if (are_equal(offsets, vector_splat(offsets[0])))
        return vector_splat(word_at(address + offsets[0]));
    if (are_equal(offsets - in_a_row.offsets, vector_splat(offsets[0])) &&
        offsets[0] < offsets[WIDE_LANES - 1]) {
        vector words;
        memcpy(&words, (const void *)(address + offsets[0]), sizeof words);
        return words;
    }
    uint32_t each[WIDE_LANES];
    memcpy(each, &offsets, sizeof each);
#define FOUR(i)                                                                                     \
    word_at(address + each[i]), word_at(address + each[(i) + 1]), word_at(address + each[(i) + 2]), \
        word_at(address + each[(i) + 3])
#if WIDE_LANES == 4
    return (vector){FOUR(0)};
#elif WIDE_LANES == 8
    return (vector){FOUR(0), FOUR(4)};
#else
    return (vector){FOUR(0), FOUR(4), FOUR(8), FOUR(12)};
#endif
}

static void ballot(const wide_call *call, wide_frame *frame)
{
    size_t first = (size_t)32 * call->imm[0], end = MIN(first + 64, frame->width);
    uint64_t bits = 0;
    for (size_t lane = first; lane < end; lane += WIDE_LANES)
        bits |= (uint64_t)vector_bits(vector_of(frame, call->sources[0], lane)) << (lane - first);
    wide_set_result(call, frame, 0, bits);
}

static void shuffle(const wide_call *call, wide_frame *frame)
{
    const wide_operand mask = call->sources[0], value = call->sources[1], index = call->sources[2];
    const uint32_t width = frame->width;
    if (!index.stride) {
        uint32_t from = *wide_lane(frame, index, 0) & (width - 1);
        wide_set_result(call, frame, 0, *wide_lane(frame, value, from) & *wide_lane(frame, mask, from));
        return;
    }
    vector active_values[IR_MAX_WIDTH / WIDE_LANES];
    for (size_t lane = 0; lane < width; lane += WIDE_LANES)
        active_values[lane / WIDE_LANES] = vector_of(frame, value, lane) & vector_of(frame, mask, lane);
    for (size_t lane = 0; lane < width; lane += WIDE_LANES) {
        vector offsets = (vector_of(frame, index, lane) & (width - 1)) * WIDE_WORD_SIZE;
        set_result(call, frame, 0, lane, load_words((uintptr_t)active_values, offsets));
    }
}

/* Finds the address of an access, without the offset. False unless all the active lanes have the same. */
VECTOR_FUNCTION bool find_common_address(const wide_call *call, wide_frame *frame, size_t *leader,
                                         uintptr_t *address)
{
    const wide_operand mask = call->sources[WIDE_ACCESS_MASK], *pair = &call->sources[WIDE_ACCESS_ADDRESS];
    for (*leader = 0; !*wide_lane(frame, mask, *leader);)
        ++*leader;
    uint64_t common = wide_get_pair(frame, pair, *leader);
    *address = common + call->imm[0];
    if (!pair[0].stride && !pair[1].stride)
        return true;
    vector differs = {0};
    for (size_t lane = 0; lane < frame->width; lane += WIDE_LANES)
        differs |=
            vector_of(frame, mask, lane) & ((vector_of(frame, pair[0], lane) ^ (uint32_t)common) |
                                            (vector_of(frame, pair[1], lane) ^ (uint32_t)(common >> 32)));
    return are_equal(differs, (vector){0});
}

/* Usually all lanes have one address, such as that of a mip level, and only their offsets differ. An inactive
 * lane loads what the first active one does. */
static void gather(const wide_call *call, wide_frame *frame)
{
    size_t leader;
    uintptr_t address;
    if (!find_common_address(call, frame, &leader, &address)) {
        wide_gather(call, frame);
        return;
    }
    const wide_operand mask = call->sources[WIDE_ACCESS_MASK], offset = call->sources[WIDE_ACCESS_OFFSET];
    const vector leaders = vector_splat(*wide_lane(frame, offset, leader));
    for (size_t lane = 0, width = frame->width; lane < width; lane += WIDE_LANES) {
        vector offsets = vector_select(vector_of(frame, mask, lane), vector_of(frame, offset, lane), leaders);
        for (size_t word = 0; word < call->result_count; word++)
            set_result(call, frame, word, lane, load_words(address + word * WIDE_WORD_SIZE, offsets));
    }
}

/* Usually all quads load the same, since they belong to one triangle or sample one mip level. */
static void load_per_quad(const wide_call *call, wide_frame *frame)
{
    const wide_operand mask = call->sources[WIDE_ACCESS_MASK], offsets = call->sources[WIDE_ACCESS_OFFSET];
    const size_t width = frame->width;
    size_t leader;
    uintptr_t address;
    bool is_common = find_common_address(call, frame, &leader, &address);
    uint32_t offset = *wide_lane(frame, offsets, leader);
    vector differs = {0};
    for (size_t lane = 0; lane < width; lane += WIDE_LANES)
        differs |= vector_of(frame, mask, lane) & (vector_of(frame, offsets, lane) ^ offset);
    if (!is_common || !are_equal(differs, (vector){0})) {
        wide_load_per_quad(call, frame);
        return;
    }
    for (size_t word = 0; word < call->result_count; word++) {
        uint32_t value = word_at(address + offset + word * WIDE_WORD_SIZE);
        vector *row = (vector *)wide_lane(frame, call->results[word], 0);
        for (size_t i = 0; i < width / WIDE_LANES; i++)
            row[i] = vector_splat(value);
    }
}

const wide_simd_routines WIDE_NAME(wide_simd_routines_) = {ballot, shuffle, gather, load_per_quad};
