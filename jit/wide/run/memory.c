/* The routines that touch memory. An access first finds a pointer for each lane or quad, and then moves the
 * data. The pointer of an inactive lane leads to a sink on the stack, so that moving the data needs no branch
 * on the mask. */
#include "ir/eval/eval.h"
#include "ir/invoke.h"
#include "ir/shader/wave.h"
#include "jit/wide/run/routines.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

enum {
    QUAD = 4,
    LARGEST_VALUE = IR_MAX_COMPONENTS * sizeof(uint64_t)
};

/* Shaders may access memory at any alignment, and with any type. */
#define IN_MEMORY __attribute__((aligned(1), may_alias))
typedef uint16_t IN_MEMORY memory_u16;
typedef uint32_t IN_MEMORY memory_u32;
typedef uint64_t IN_MEMORY memory_u64;
typedef uint32_t __attribute__((vector_size(QUAD * WIDE_WORD_SIZE))) IN_MEMORY quad_words;

typedef struct pointers {
    uint8_t *of[IR_MAX_WIDTH]; /* by lane, or by quad */
    uint8_t sink[QUAD * LARGEST_VALUE];
} pointers;

/* The sources that give the addresses of an access. */
typedef struct addressing {
    wide_operand mask, address[2], offset;
    uint32_t extra;
} addressing;

ALWAYS_INLINE addressing addressing_of(const wide_call *call)
{
    const wide_operand *s = call->sources;
    return (addressing){s[WIDE_ACCESS_MASK],
                        {s[WIDE_ACCESS_ADDRESS], s[WIDE_ACCESS_ADDRESS + 1]},
                        s[WIDE_ACCESS_OFFSET],
                        call->imm[0]};
}

ALWAYS_INLINE uint8_t *address_in_lane(const addressing *at, wide_frame *frame, size_t lane)
{
    uint64_t offset = (uint64_t)*wide_lane(frame, at->offset, lane) + at->extra;
    return (uint8_t *)(uintptr_t)(wide_get_pair(frame, at->address, lane) + offset);
}

ALWAYS_INLINE uint8_t *address_or_sink(const addressing *at, wide_frame *frame, size_t lane, pointers *out)
{
    uintptr_t address = (uintptr_t)address_in_lane(at, frame, lane), sink = (uintptr_t)out->sink;
    uintptr_t is_active = (uintptr_t)(int32_t)*wide_lane(frame, at->mask, lane);
    return (uint8_t *)(sink ^ ((address ^ sink) & is_active));
}

/* Finds the pointer of each lane, or with a `step` of QUAD, that of each quad's first active lane. Returns
 * how many that is. */
ALWAYS_INLINE size_t find_pointers(const wide_call *call, wide_frame *frame, size_t step, pointers *out)
{
    const addressing at = addressing_of(call);
    const size_t count = frame->width / step;
    if (!at.mask.stride && !at.address[0].stride && !at.address[1].stride) {
        uint64_t base = wide_get_pair(frame, at.address, 0) + at.extra;
        for (size_t i = 0; i < count; i++)
            out->of[i] = (uint8_t *)(uintptr_t)(base + *wide_lane(frame, at.offset, i * step));
        return count;
    }
    /* A load from the sink must not give what was left on the stack, which might be a slow denormal. */
    memset(out->sink, 0, step * LARGEST_VALUE);
    for (size_t i = 0; i < count; i++) {
        size_t lane = i * step;
        for (size_t skipped = 1; skipped < step; skipped++)
            lane += !*wide_lane(frame, at.mask, lane);
        out->of[i] = address_or_sink(&at, frame, lane, out);
    }
    return count;
}

/* Each case is one instruction, so that another thread never sees half of a component. */
ALWAYS_INLINE uint64_t read_bytes(const volatile uint8_t *from, size_t size)
{
    switch (size) {
    case 1:
        return *from;
    case 2:
        return *(const volatile memory_u16 *)from;
    case 4:
        return *(const volatile memory_u32 *)from;
    default:
        return *(const volatile memory_u64 *)from;
    }
}

ALWAYS_INLINE void write_bytes(volatile uint8_t *to, size_t size, uint64_t value)
{
    switch (size) {
    case 1:
        *to = (uint8_t)value;
        break;
    case 2:
        *(volatile memory_u16 *)to = (uint16_t)value;
        break;
    case 4:
        *(volatile memory_u32 *)to = (uint32_t)value;
        break;
    default:
        *(volatile memory_u64 *)to = value;
    }
}

static size_t component_size(const wide_call *call)
{
    return ir_type_bits(call->type) / 8;
}

/* The bytes of memory that one word of the value stands for. */
static size_t word_size(const wide_call *call)
{
    return MIN(component_size(call), WIDE_WORD_SIZE);
}

ALWAYS_INLINE void load_lane(const wide_call *call, wide_frame *frame, size_t lane, const uint8_t *from)
{
    const size_t size = component_size(call);
    for (const wide_operand *next = call->results, *end = next + call->result_count; next < end;
         from += size) {
        uint64_t value = read_bytes(from, size);
        *wide_lane(frame, *next++, lane) = (uint32_t)value;
        if (size > WIDE_WORD_SIZE)
            *wide_lane(frame, *next++, lane) = (uint32_t)(value >> 32);
    }
}

void wide_load(const wide_call *call, wide_frame *frame)
{
    if (!call->results[0].stride) {
        const addressing at = addressing_of(call);
        load_lane(call, frame, 0, address_in_lane(&at, frame, 0));
        return;
    }
    pointers lanes;
    find_pointers(call, frame, 1, &lanes);
    for (size_t lane = 0; lane < frame->width; lane++)
        load_lane(call, frame, lane, lanes.of[lane]);
}

/* The lanes go in rising order, so the highest one wins where several have one address. */
ALWAYS_INLINE void scatter_components(const wide_call *call, wide_frame *frame, const pointers *lanes,
                                      size_t lane_count, size_t size)
{
    const size_t count = ir_type_count(call->type);
    const wide_operand *data = &call->sources[WIDE_ACCESS_DATA];
    for (size_t lane = 0; lane < lane_count; lane++) {
        for (size_t c = 0; c < count; c++)
            write_bytes(lanes->of[lane] + c * size, size,
                        size > WIDE_WORD_SIZE ? wide_get_pair(frame, &data[2 * c], lane)
                                              : *wide_lane(frame, data[c], lane));
    }
}

static void scatter(const wide_call *call, wide_frame *frame, const pointers *lanes, size_t lane_count)
{
    if (component_size(call) == WIDE_WORD_SIZE)
        scatter_components(call, frame, lanes, lane_count, WIDE_WORD_SIZE);
    else
        scatter_components(call, frame, lanes, lane_count, component_size(call));
}

/* imm[1] says that the address and the data are uniform, so that one lane's store is all of theirs. */
void wide_store(const wide_call *call, wide_frame *frame)
{
    pointers lanes;
    if (call->imm[1]) {
        const addressing at = addressing_of(call);
        lanes.of[0] = address_in_lane(&at, frame, 0);
    } else {
        find_pointers(call, frame, 1, &lanes);
    }
    scatter(call, frame, &lanes, call->imm[1] ? 1 : frame->width);
}

/* Loads a row at a time. With a `step` of QUAD, all four lanes of a quad get what its pointer leads to. */
ALWAYS_INLINE void gather_words(const wide_call *call, wide_frame *frame, const pointers *from, size_t step,
                                size_t size)
{
    const size_t quads = frame->width / QUAD;
    for (size_t word = 0; word < call->result_count; word++) {
        quad_words *row = (quad_words *)wide_lane(frame, call->results[word], 0);
        for (size_t quad = 0, at = word * size; quad < quads; quad++) {
            uint8_t *const *p = &from->of[quad * QUAD / step];
            if (step == QUAD)
                row[quad] = (quad_words){0} + (uint32_t)read_bytes(p[0] + at, size);
            else
                row[quad] = (quad_words){read_bytes(p[0] + at, size), read_bytes(p[1] + at, size),
                                         read_bytes(p[2] + at, size), read_bytes(p[3] + at, size)};
        }
    }
}

ALWAYS_INLINE void gather(const wide_call *call, wide_frame *frame, const pointers *from, size_t step)
{
    if (word_size(call) == WIDE_WORD_SIZE)
        gather_words(call, frame, from, step, WIDE_WORD_SIZE);
    else if (word_size(call) == sizeof(uint16_t))
        gather_words(call, frame, from, step, sizeof(uint16_t));
    else
        gather_words(call, frame, from, step, sizeof(uint8_t));
}

void wide_gather(const wide_call *call, wide_frame *frame)
{
    pointers lanes;
    find_pointers(call, frame, 1, &lanes);
    gather(call, frame, &lanes, 1);
}

void wide_load_per_quad(const wide_call *call, wide_frame *frame)
{
    pointers quads;
    find_pointers(call, frame, QUAD, &quads);
    gather(call, frame, &quads, QUAD);
}

/* Turns the pointer of each quad into those of its four elements. It goes downwards, to work in place. */
static void spread_to_lanes(const wide_call *call, const wide_frame *frame, pointers *p)
{
    const size_t size = ir_type_size(call->type);
    for (size_t lane = frame->width; lane--;)
        p->of[lane] = p->of[lane / QUAD] + lane % QUAD * size;
}

/* Whether a quad's four elements are laid out in memory as they are in a row. */
static bool is_one_word(const wide_call *call)
{
    return ir_type_count(call->type) == 1 && component_size(call) == WIDE_WORD_SIZE;
}

/* For the common texels of 64 bits. */
static void load_two_word_quads(const wide_call *call, wide_frame *frame, const pointers *quads)
{
    quad_words *firsts = (quad_words *)wide_lane(frame, call->results[0], 0);
    quad_words *seconds = (quad_words *)wide_lane(frame, call->results[1], 0);
    for (size_t quad = 0, count = frame->width / QUAD; quad < count; quad++) {
        const quad_words *from = (const quad_words *)quads->of[quad], left = from[0], right = from[1];
        firsts[quad] = (quad_words){left[0], left[2], right[0], right[2]};
        seconds[quad] = (quad_words){left[1], left[3], right[1], right[3]};
    }
}

void wide_load_quad(const wide_call *call, wide_frame *frame)
{
    pointers p;
    find_pointers(call, frame, QUAD, &p);
    if (is_one_word(call)) {
        quad_words *row = (quad_words *)wide_lane(frame, call->results[0], 0);
        for (size_t quad = 0, count = frame->width / QUAD; quad < count; quad++)
            row[quad] = *(const quad_words *)p.of[quad];
        return;
    }
    if (call->result_count == 2 && word_size(call) == WIDE_WORD_SIZE) {
        load_two_word_quads(call, frame, &p);
        return;
    }
    spread_to_lanes(call, frame, &p);
    gather(call, frame, &p, 1);
}

static quad_words quad_of(wide_frame *frame, wide_operand operand, size_t quad)
{
    const uint32_t *first = wide_lane(frame, operand, quad * QUAD);
    if (operand.stride)
        return *(const quad_words *)first;
    return (quad_words){0} + *first;
}

void wide_store_quad(const wide_call *call, wide_frame *frame)
{
    const wide_operand mask = call->sources[WIDE_ACCESS_MASK], data = call->sources[WIDE_ACCESS_DATA];
    if (!mask.stride && !*wide_lane(frame, mask, 0))
        return;
    pointers p;
    const size_t count = find_pointers(call, frame, QUAD, &p);
    if (is_one_word(call)) {
        for (size_t quad = 0; quad < count; quad++) {
            quad_words *to = (quad_words *)p.of[quad], is_set = quad_of(frame, mask, quad);
            *to = (quad_of(frame, data, quad) & is_set) | (*to & ~is_set);
        }
        return;
    }
    spread_to_lanes(call, frame, &p);
    for (size_t lane = 0; mask.stride && lane < frame->width; lane++)
        p.of[lane] = *wide_lane(frame, mask, lane) ? p.of[lane] : p.sink;
    scatter(call, frame, &p, frame->width);
}

/* Stores `wanted` if the memory still holds `*old`. If it does not, `*old` gets what it holds. */
static bool replace_atomically(uint8_t *at, size_t size, uint64_t *old, uint64_t wanted)
{
    uint64_t found = size == WIDE_WORD_SIZE
                         ? __sync_val_compare_and_swap((uint32_t *)at, (uint32_t)*old, (uint32_t)wanted)
                         : __sync_val_compare_and_swap((uint64_t *)at, *old, wanted);
    bool is_replaced = found == *old;
    *old = found;
    return is_replaced;
}

static uint64_t update_atomically(const wide_call *call, uint8_t *at, uint64_t value, uint64_t expected)
{
    const ir_combiner combiner = call->imm[0];
    const size_t size = component_size(call);
    if (combiner == IR_COMBINE_COMPARE_EXCHANGE) {
        replace_atomically(at, size, &expected, value);
        return expected;
    }
    uint64_t old = read_bytes(at, size), wanted = value;
    do {
        if (combiner != IR_COMBINE_EXCHANGE)
            wanted =
                ir_eval_scalar(ir_combiner_op(combiner), call->type, call->type, (uint64_t[3]){old, value});
    } while (!replace_atomically(at, size, &old, wanted));
    return old;
}

void wide_atomic(const wide_call *call, wide_frame *frame)
{
    addressing at = addressing_of(call);
    at.extra = 0;
    const wide_operand *data = &call->sources[WIDE_ACCESS_DATA];
    for (size_t lane = 0; lane < frame->width; lane++) {
        uint64_t old = 0;
        if (*wide_lane(frame, at.mask, lane))
            old = update_atomically(call, address_in_lane(&at, frame, lane), wide_get_pair(frame, data, lane),
                                    wide_get_pair(frame, data + 2, lane));
        wide_set_result(call, frame, lane, old);
    }
}

void wide_fence(const wide_call *call, wide_frame *frame)
{
    (void)call, (void)frame;
    atomic_thread_fence(memory_order_seq_cst);
}

static void *uniform_pointer(const wide_call *call, wide_frame *frame, size_t index)
{
    return (void *)(uintptr_t)wide_get_pair(frame, &call->sources[2 * index], 0);
}

void wide_clear(const wide_call *call, wide_frame *frame)
{
    memset(uniform_pointer(call, frame, 0), 0, call->imm[0]);
}

void wide_invoke(const wide_call *call, wide_frame *frame)
{
    ir_host_function *function = (ir_host_function *)uniform_pointer(call, frame, 0);
    function(uniform_pointer(call, frame, 1), uniform_pointer(call, frame, 2),
             uniform_pointer(call, frame, 3));
}
