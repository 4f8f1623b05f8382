/* Translates the ops that touch memory. Parameters, local arrays and the arguments of `invoke` are memory
 * too, so they all become the same few loads and stores. */
#include "ir/invoke.h"
#include "ir/signature.h"
#include "jit/wide/run/routines.h"
#include "jit/wide/steps.h"

enum {
    QUAD = 4,
    ADDRESS_WORK = 2, /* cycles a lane, to which each word adds one */
    ATOMIC_WORK = 40,
};

static const wide_pair PARAMS = {WIDE_PARAMS, WIDE_PARAMS + 1}, LOCALS = {WIDE_LOCALS, WIDE_LOCALS + 1};

/* An access to a value at address + offset + extra. */
typedef struct access {
    ir_type type;
    wide_word mask;
    wide_pair address;
    wide_word offset;
    uint32_t extra;
} access;

static wide_call_words begin_call(const access *at)
{
    return (wide_call_words){.sources = {at->mask, at->address.low, at->address.high, at->offset},
                             .source_count = WIDE_ACCESS_DATA,
                             .lane_work = ADDRESS_WORK + ir_type_count(at->type) * wide_word_count(at->type)};
}

/* Whether all the sources but the mask are uniform. */
static bool is_uniform(const wide_builder *b, const wide_call_words *words)
{
    return !wide_any_varying(b, &words->sources[WIDE_ACCESS_ADDRESS],
                             words->source_count - WIDE_ACCESS_ADDRESS);
}

static wide_routine *prefer_simd(const wide_builder *b, wide_routine *routine, ir_type type)
{
    if (ir_type_bits(type) < 32)
        return routine;
    return routine == wide_gather          ? wide_routines(b)->gather
           : routine == wide_load_per_quad ? wide_routines(b)->load_per_quad
                                           : routine;
}

static void load(wide_builder *b, wide_routine *routine, const access *at, wide_pair *components)
{
    unsigned count = ir_type_count(at->type), each = wide_word_count(at->type);
    wide_call_words words = begin_call(at);
    words.result_count = count * each;
    words.is_uniform = routine != wide_load_quad && is_uniform(b, &words);
    if (routine == wide_load_quad || routine == wide_load_per_quad)
        words.lane_work = divide_up(words.lane_work, QUAD);
    routine = words.is_uniform ? wide_load : prefer_simd(b, routine, at->type);
    wide_add_call(b, (wide_call){routine, .type = at->type, .imm = {at->extra}}, &words);
    for (size_t c = 0; c < count; c++)
        components[c] =
            (wide_pair){words.results[c * each], each == 2 ? words.results[c * each + 1] : WIDE_ZERO};
}

static void store(wide_builder *b, wide_routine *routine, const access *at, const wide_pair *components)
{
    wide_call_words words = begin_call(at);
    for (unsigned c = 0; c < ir_type_count(at->type); c++) {
        wide_pass(&words, components[c].low);
        if (wide_word_count(at->type) == 2)
            wide_pass(&words, components[c].high);
    }
    words.is_uniform = routine == wide_store && is_uniform(b, &words);
    wide_add_call(b, (wide_call){routine, .type = at->type, .imm = {at->extra, words.is_uniform}}, &words);
}

void wide_translate_param(wide_builder *b, const ir_instr *instr)
{
    bool is_bool = ir_type_is_bool(instr->type);
    const access at = {is_bool ? IR_I32 : instr->type, b->exec, PARAMS,
                       .extra = instr->imm[0] * sizeof(uint64_t)};
    wide_pair *value = wide_define(b, instr);
    load(b, wide_load, &at, value);
    if (is_bool)
        value->low = wide_binary(b, IR_OP_ISUB, WIDE_ZERO, wide_with_constant(b, IR_OP_AND, value->low, 1));
}

void wide_translate_table(wide_builder *b, const ir_instr *instr)
{
    const ir_table *table = &b->module->tables.data[instr->imm[0]];
    const void **copy = &b->tables[instr->imm[0]];
    if (!*copy)
        *copy = arena_copy(b->kept, table->data, table->size);
    *wide_define(b, instr) = wide_constant_pair(b, (uintptr_t)*copy);
}

static access access_of(wide_builder *b, const ir_instr *instr)
{
    wide_pair address = wide_source(b, instr, 0);
    return (access){ir_data_type(instr), b->exec, address, wide_source(b, instr, 1).low, instr->imm[0]};
}

void wide_translate_access(wide_builder *b, const ir_instr *instr)
{
    access at = access_of(b, instr);
    if (instr->op == IR_OP_STORE_QUAD)
        at.mask = wide_where(b, b->exec, wide_source(b, instr, 3).low);
    if (!instr->type) {
        store(b, instr->op == IR_OP_STORE ? wide_store : wide_store_quad, &at,
              wide_value(b, ir_source(instr, 2)));
        return;
    }
    wide_routine *routine = instr->op == IR_OP_LOAD_QUAD       ? wide_load_quad
                            : instr->divergence == IR_PER_QUAD ? wide_load_per_quad
                                                               : wide_gather;
    /* The quicker routines would load a 64-bit component in two halves. */
    bool must_be_whole = (instr->flags & IR_VOLATILE) && wide_word_count(instr->type) == 2;
    load(b, must_be_whole ? wide_load : routine, &at, wide_define(b, instr));
}

void wide_translate_atomic(wide_builder *b, const ir_instr *instr)
{
    const access at = access_of(b, instr);
    wide_call_words words = begin_call(&at);
    wide_pass_pair(&words, wide_source(b, instr, 2));
    wide_pass_pair(&words, wide_source(b, instr, 3));
    words.result_count = wide_word_count(instr->type);
    words.lane_work = ATOMIC_WORK;
    wide_add_call(b, (wide_call){wide_atomic, .type = instr->type, .imm = {instr->imm[0]}}, &words);
    *wide_define(b, instr) = (wide_pair){words.results[0], words.results[1]};
}

/* Returns the offset of new room among the local arrays. */
static uint64_t reserve_locals(wide_builder *b, uint64_t size)
{
    uint64_t start = b->locals_size;
    b->locals_size += align_up(size, WIDE_ALIGNMENT);
    return start;
}

static wide_pair address_in_locals(wide_builder *b, uint64_t offset)
{
    const wide_pair terms[WIDE_MAX_SOURCES] = {LOCALS, wide_constant_pair(b, offset)};
    return wide_translate_arithmetic(b, IR_OP_IADD, IR_I64, IR_I64, terms);
}

static ir_type slot_type(const ir_instr *local)
{
    return local->imm[1] == 64 ? IR_I64 : IR_I32;
}

/* A local array is a structure of arrays: each slot has the values of all the lanes side by side. The words
 * of a `local` are its address. */
void wide_translate_local(wide_builder *b, const ir_instr *instr)
{
    uint64_t size = (uint64_t)instr->imm[0] * b->width * ir_type_size(slot_type(instr));
    wide_call_words words = {.is_uniform = true, .lane_work = (unsigned)(size / WIDE_ALIGNMENT)};
    wide_pass_pair(&words, *wide_define(b, instr) = address_in_locals(b, reserve_locals(b, size)));
    wide_add_call(b, (wide_call){wide_clear, .imm = {(uint32_t)size}}, &words);
}

/* The offset of each quad's first lane in an array with a value of `type` for each lane. */
static wide_word quad_offsets(wide_builder *b, ir_type type)
{
    return wide_with_constant(b, IR_OP_IMUL, b->quad_ids, QUAD * ir_type_size(type));
}

/* With a uniform index, each quad's four values lie together, so it is a quad access. */
void wide_translate_local_access(wide_builder *b, const ir_instr *instr)
{
    const ir_instr *local = ir_source(instr, 0);
    const ir_type type = slot_type(local);
    const uint32_t last = local->imm[0] - 1, slot_size = b->width * ir_type_size(type);
    wide_word index = wide_with_constant(b, IR_OP_UMIN, wide_source(b, instr, 1).low, last);
    const bool by_quad = !wide_any_varying(b, &index, 1);
    const wide_pair *stored = instr->type ? NULL : wide_value(b, ir_source(instr, 2));
    wide_pair *loaded = instr->type ? wide_define(b, instr) : NULL;
    for (unsigned c = 0; c < ir_type_count(ir_data_type(instr)); c++) {
        if (c)
            index = wide_with_constant(b, IR_OP_UMIN, wide_with_constant(b, IR_OP_IADD, index, 1), last);
        wide_word slot = wide_with_constant(b, IR_OP_IMUL, index, slot_size);
        wide_word lane = by_quad ? quad_offsets(b, type)
                                 : wide_with_constant(b, IR_OP_IMUL, WIDE_LANE_IDS, ir_type_size(type));
        const access at = {type, b->exec, *wide_value(b, local),
                           .offset = wide_binary(b, IR_OP_IADD, lane, slot)};
        if (stored) {
            store(b, by_quad ? wide_store_quad : wide_store, &at, &stored[c]);
        } else if (loaded) {
            load(b, by_quad ? wide_load_quad : wide_gather, &at, &loaded[c]);
            loaded[c].high = wide_word_count(instr->type) == 2 ? loaded[c].high : WIDE_ZERO;
        }
    }
}

/* All the `invoke`s of a kernel share one ir_invocation, which has room for the most arguments. */
static wide_pair find_invocation(wide_builder *b)
{
    const size_t rows = IR_MAX_COMPONENTS * (1 + IR_INVOKE_MAX_SOURCES - IR_INVOKE_FIRST_ARGUMENT);
    if (!b->invocation_at)
        b->invocation_at =
            1 + reserve_locals(b, sizeof(ir_invocation) + rows * b->width * IR_INVOKE_LANE_ROOM);
    return address_in_locals(b, b->invocation_at - 1);
}

static access row_access(wide_builder *b, wide_pair invocation, unsigned row, ir_type type)
{
    type = ir_type_scalar(type);
    return (access){type, WIDE_ALL_ONES, invocation, quad_offsets(b, type),
                    offsetof(ir_invocation, rows) + row * b->width * IR_INVOKE_LANE_ROOM};
}

static void store_arguments(wide_builder *b, const ir_instr *instr, wide_pair invocation)
{
    uint64_t uniform = 0;
    for (unsigned i = IR_INVOKE_FIRST_ARGUMENT, row = IR_MAX_COMPONENTS; i < instr->source_count; i++) {
        const ir_instr *value = ir_source(instr, i);
        const wide_pair *components = wide_value(b, value);
        uniform |= (uint64_t)(value->divergence == IR_UNIFORM) << (i - IR_INVOKE_FIRST_ARGUMENT);
        for (unsigned c = 0; c < ir_type_count(value->type); c++, row++) {
            const access at = row_access(b, invocation, row, value->type);
            store(b, wide_store_quad, &at, &components[c]);
        }
    }
    _Static_assert(offsetof(ir_invocation, uniform) == 2 * sizeof(uint64_t), "the fields are three words");
    wide_pair fields[3] = {[2] = wide_constant_pair(b, uniform)};
    for (unsigned half = 0; half < divide_up(b->width, 64); half++)
        fields[half] = wide_ballot_of(b, b->exec, half);
    store(b, wide_store, &(access){IR_VECTOR_OF(IR_I64, 3), WIDE_ALL_ONES, .address = invocation}, fields);
}

void wide_translate_invoke(wide_builder *b, const ir_instr *instr)
{
    wide_pair invocation = find_invocation(b);
    store_arguments(b, instr, invocation);
    wide_call_words words = {.is_uniform = true};
    for (unsigned i = 0; i < IR_INVOKE_FIRST_ARGUMENT; i++)
        wide_pass_pair(&words, wide_source(b, instr, i));
    wide_pass_pair(&words, invocation);
    wide_add_call(b, (wide_call){.routine = wide_invoke}, &words);

    wide_pair *results = wide_define(b, instr);
    for (unsigned c = 0; c < ir_type_count(instr->type); c++) {
        const access at = row_access(b, invocation, c, instr->type);
        load(b, wide_load_quad, &at, &results[c]);
    }
}
