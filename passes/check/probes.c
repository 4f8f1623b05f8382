/* Puts a probe before each access to memory, and turns the annotations of barriers and fences into probes.
 * The host keeps the shadow memory, and answers whether a read meets undefined contents:
 *
 *   x = load_buffer r, offset   ->   is_undefined = probe r, offset; x = shadow (load_buffer r, offset),
 * is_undefined
 */
#include <math.h>

#include "ir/invoke.h"
#include "ir/sampling.h"
#include "passes/check/steps.h"

typedef struct access {
    check_probe probe;
    ir_instr *base, *words[CHECK_MAX_PROBE_WORDS];
    unsigned count;
} access;

/* The reader makes an atomic load an `or` with 0, and an atomic store an exchange. */
static uint32_t access_flags(const ir_instr *instr, unsigned value_source)
{
    bool reads = instr->type != IR_VOID, writes = ir_has_trait(instr, IR_WRITES);
    uint32_t flags =
        (reads && writes ? CHECK_IS_ATOMIC : 0) | (instr->flags & IR_VOLATILE ? CHECK_IS_COHERENT : 0);
    if (flags & CHECK_IS_ATOMIC) {
        const ir_instr *value = ir_source(instr, value_source);
        writes = instr->imm[0] != IR_COMBINE_OR || !ir_is_const(value) || pass_bits(value);
        reads = instr->imm[0] != IR_COMBINE_EXCHANGE || instr->uses;
    }
    return flags | (reads ? CHECK_READS : 0) | (writes ? CHECK_WRITES : 0);
}

/* The offset is the source at `first`, and any value follows it. */
static access describe_bytes(ir_builder *b, const ir_instr *instr, check_probe_kind kind, unsigned first)
{
    ir_instr *offset = ir_source(instr, first);
    if (instr->op == IR_OP_LOAD || instr->op == IR_OP_STORE)
        offset = ir_iadd(b, offset, ir_i32(b, instr->imm[0]));
    ir_type type = instr->type ?: ir_source(instr, first + 1)->type;
    check_probe probe = {kind, .flags = access_flags(instr, first + 1), .size = ir_type_size(type),
                         .alignment = ir_type_size(ir_type_scalar(type))};
    return (access){probe, first ? ir_source(instr, 0) : NULL, {offset}, 1};
}

/* A 1D array has its layer in the second coordinate, and the host wants it in the third. */
static access describe_texel(ir_builder *b, const ir_instr *instr, check_probe_kind kind, ir_instr *place,
                             ir_instr *level)
{
    access a = {{kind, .flags = access_flags(instr, 2)}, ir_source(instr, 0), .count = IR_MAX_COMPONENTS};
    for (unsigned c = 0; c < a.count; c++)
        a.words[c] = c < ir_type_count(place->type) ? ir_extract(b, place, c) : ir_i32(b, 0);
    if (kind == CHECK_PROBE_STORAGE)
        return a;
    a.probe.size = instr->imm[0];
    a.words[3] = level;
    if (instr->imm[0] == (IR_IMAGE_1D | IR_IMAGE_ARRAYED)) {
        a.words[2] = a.words[1];
        a.words[1] = ir_i32(b, 0);
    }
    return a;
}

/* Where the level comes from derivatives, a NaN tells the host that it is not known. Cube maps are not
 * followed. */
static access describe_sample(ir_builder *b, const ir_instr *instr)
{
    ir_instr *place = ir_source(instr, IR_SOURCE_COORDINATES);
    ir_instr *level = instr->op == IR_OP_SAMPLE_LOD ? ir_source(instr, IR_SOURCE_LOD)
                                                    : ir_f32(b, instr->op == IR_OP_GATHER ? 0 : NAN);
    bool is_followed = (instr->imm[0] & ~IR_IMAGE_ARRAYED) != IR_IMAGE_CUBE &&
                       ir_type_scalar(place->type) == IR_F32 && level->type == IR_F32;
    return is_followed ? describe_texel(b, instr, CHECK_PROBE_SAMPLE, place, level) : (access){0};
}

/* It has no words if the instruction is no access. */
static access describe(ir_builder *b, const ir_instr *instr)
{
    switch (instr->op) {
    case IR_OP_LOAD_SHARED:
    case IR_OP_STORE_SHARED:
    case IR_OP_ATOMIC_SHARED:
        return describe_bytes(b, instr, CHECK_PROBE_SHARED, 0);
    case IR_OP_LOAD_BUFFER:
    case IR_OP_STORE_BUFFER:
    case IR_OP_ATOMIC_BUFFER:
        return describe_bytes(b, instr, CHECK_PROBE_BUFFER, 1);
    case IR_OP_LOAD:
    case IR_OP_STORE:
    case IR_OP_ATOMIC:
        return instr->flags & IR_SAFE || ir_source(instr, 0)->op == IR_OP_TABLE
                   ? (access){0}
                   : describe_bytes(b, instr, CHECK_PROBE_ADDRESS, 1);
    case IR_OP_LOAD_IMAGE:
    case IR_OP_STORE_IMAGE:
    case IR_OP_ATOMIC_IMAGE:
        return describe_texel(b, instr, CHECK_PROBE_STORAGE, ir_source(instr, 1), NULL);
    case IR_OP_FETCH:
    case IR_OP_FETCH_SAMPLE:
        return describe_texel(b, instr, CHECK_PROBE_FETCH, ir_source(instr, 1),
                              instr->op == IR_OP_FETCH ? ir_source(instr, 2) : ir_i32(b, 0));
    default:
        return ir_takes_sampler(instr) && instr->op != IR_OP_QUERY_LOD ? describe_sample(b, instr)
                                                                       : (access){0};
    }
}

/* An atomic writes what it has read straight back, which counts as a use. */
static void follow_undefined(ir_builder *b, ir_instr *read, const check_probe *probe, ir_instr *answer)
{
    check_cause cause = probe->kind == CHECK_PROBE_SHARED ? CHECK_UNWRITTEN_SHARED : CHECK_UNDEFINED_MEMORY;
    ir_instr *is_undefined = ir_ine(b, answer, ir_i32(b, 0)), *sources[IR_INVOKE_MAX_SOURCES];
    if (probe->flags & CHECK_IS_ATOMIC) {
        check_emit(b, cause, is_undefined);
        return;
    }
    for (unsigned i = 0; i < read->source_count; i++)
        sources[i] = ir_source(read, i);
    ir_instr *copy = ir_emit_array(b, read->op, read->type, read->source_count, sources);
    memcpy(copy->imm, read->imm, sizeof copy->imm);
    copy->flags = read->flags;
    ir_instr *shadowed = ir_emit(b, IR_OP_SHADOW, read->type, copy, is_undefined);
    shadowed->imm[0] = cause;
    ir_replace(read, shadowed);
}

static ir_instr *hash_value(ir_builder *b, ir_instr *value)
{
    const uint32_t odd_factor = 0x9e3779b1;
    ir_instr *hash = ir_i32(b, 0),
             *bits = ir_type_is_int(value->type) ? value : ir_bitcast(b, ir_type_as_int(value->type), value);
    for (unsigned c = 0; c < ir_type_count(bits->type); c++) {
        ir_instr *part = ir_extract(b, bits, c);
        if (part->type == IR_I64)
            part = ir_xor(b, part,
                          ir_imul(b, ir_ushr(b, part, ir_const_bits(b, IR_I64, 32)),
                                  ir_const_bits(b, IR_I64, odd_factor)));
        hash = ir_iadd(b, ir_imul(b, hash, ir_i32(b, odd_factor)),
                       part->type == IR_I32 ? part : ir_uconvert(b, IR_I32, part));
    }
    return hash;
}

/* The channels that the image lacks may be undefined. They are the last ones, and the host has answered how
 * many. */
static void clear_missing_channels(ir_builder *b, ir_instr *store, ir_instr *missing)
{
    ir_instr *channels[IR_MAX_COMPONENTS];
    for (unsigned c = 0; c < IR_MAX_COMPONENTS; c++) {
        ir_instr *given = ir_extract(b, ir_source(store, 2), c);
        channels[c] = ir_select(b, ir_ult(b, missing, ir_i32(b, IR_MAX_COMPONENTS - c)), given,
                                ir_const_bits(b, given->type, 0));
    }
    ir_set_source(store, 2, ir_vec(b, IR_MAX_COMPONENTS, channels));
}

/* A read that cannot race is only looked at while it may meet unwritten memory. */
static ir_instr *needs_probe(ir_builder *b, check_context *context, ir_instr *instr)
{
    ir_instr *phase = instr->op == IR_OP_LOAD_SHARED ? check_find_read_phase(instr) : NULL;
    if (!phase)
        return ir_bool(b, true);
    ir_builder before = check_builder_before(b->fn, phase);
    ir_instr *answer = check_emit_probe(&before, context, (check_probe){.kind = CHECK_PROBE_UNWRITTEN},
                                        ir_bool(b, true), NULL, 0, NULL);
    return ir_ine(&before, answer, ir_i32(b, 0));
}

static void add_probe(ir_builder *b, check_context *context, ir_instr *instr, bool is_zeroed)
{
    access a = describe(b, instr);
    if (!a.count)
        return;
    if (a.base && a.base->op == IR_OP_RESOURCE) {
        a.probe.has_binding = true;
        a.probe.is_partial = a.base->flags & IR_PARTIAL;
        a.probe.binding = (ir_binding){a.base->imm[0], a.base->imm[1]};
    }
    if (!instr->type)
        a.words[a.count++] = hash_value(b, ir_source(instr, instr->source_count - 1));
    a.probe.flags |= is_zeroed ? CHECK_IS_ZEROED : 0;
    ir_instr *answer =
        check_emit_probe(b, context, a.probe, needs_probe(b, context, instr), a.base, a.count, a.words);
    if (a.probe.flags & CHECK_READS)
        follow_undefined(b, instr, &a.probe, answer);
    else if (instr->op == IR_OP_STORE_IMAGE)
        clear_missing_channels(b, instr, answer);
}

void check_add_probes(ir_function *fn, check_context *context)
{
    bool is_zeroed = false;
    ir_foreach_nested (instr, fn->root)
        is_zeroed |= check_is_annotation(instr, IR_ANNOTATION_ZEROED_SHARED);
    ir_foreach_nested (instr, fn->root) {
        ir_builder b = check_builder_before(fn, instr);
        if (!check_is_annotation(instr, IR_ANNOTATION_SYNC))
            add_probe(&b, context, instr, is_zeroed);
        else if (fn->module->info.stage == IR_STAGE_COMPUTE)
            check_emit_probe(
                &b, context,
                (check_probe){CHECK_PROBE_SYNC, .flags = (uint32_t)pass_bits(ir_source(instr, 0))},
                ir_bool(&b, true), NULL, 0, NULL);
    }
}
