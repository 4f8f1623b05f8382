/* The gather that texture filtering spends its time in, written by hand for AVX-512: two neighbouring words
 * for each of 16 lanes.
 *
 * LLVM loads each pair and inserts it with a shuffle, all on one port. But a broadcast from memory needs no
 * vector unit, and an unpack can take a second broadcast as its operand and write one quad under a mask. That
 * halves the shuffles. LLVM undoes any way of spelling this in its own IR.
 */
#include "jit/cpu/pair_gather.h"

#include "jit/lower/transpose.h"

enum {
    LANES = 16,
    QUADS = LANES / 4
};

bool jit_cpu_is_pair_gather(const jit_lowering *l, const ir_instr *load)
{
    const unsigned flags = IR_READ_ONLY | IR_SAFE;
    return l->shape.is_avx512 && l->lanes == LANES && load->type == ir_type_vector(IR_I32, 2) &&
           load->divergence == IR_VARYING && (load->flags & flags) == flags &&
           !jit_is_vector(l, ir_source(load, 0));
}

/* $0 and $1 are the rows, and $2 and $3 are temporaries. The offsets in $4 go by way of the stack at $5, in
 * halves, as in transpose.c. $6 is the base, and $7 to $9 are the masks of the quads after the first. */
static const char *write_assembly(arena *a)
{
    static const char *const masks[QUADS] = {"", " {$7}", " {$8}", " {$9}"};
    const char *text = "vextracti64x4 $$0, $4, ($5)\n\tvextracti64x4 $$1, $4, 32($5)";
    for (unsigned pair = 0; pair < LANES / 2; pair++)
        text = arena_printf(a,
                            "%s\n\tmovl %u($5), ${3:k}\n\tvbroadcastsd ($6,$3), $2"
                            "\n\tmovl %u($5), ${3:k}\n\tvunpcklpd ($6,$3){1to8}, $2, $%u%s",
                            text, 8 * pair, 8 * pair + 4, pair % 2, masks[pair / 2]);
    return text;
}

void jit_cpu_lower_pair_gather(jit_lowering *l, const ir_instr *load)
{
    const char *text = write_assembly(l->source->scratch);
    LLVMTypeRef row = jit_type(l, IR_I32, JIT_VECTOR), byte = jit_int_type(l, 8);
    LLVMTypeRef results = LLVMStructTypeInContext(
        l->context, (LLVMTypeRef[]){row, row, row, jit_int_type(l, 64)}, 4, /*Packed=*/false);
    LLVMValueRef base = jit_offset_pointer(l, jit_to_pointer(l, jit_scalar(l, ir_source(load, 0), 0)),
                                           jit_i32(l, load->imm[0]));
    if (!l->gather_room)
        l->gather_room = jit_variable(l, row);
    jit_component *result = jit_define(l, load);
    for (unsigned part = 0; part < l->part_count; part++) {
        LLVMValueRef arguments[] = {jit_part(l, ir_source(load, 1), 0, part, JIT_VECTOR),
                                    l->gather_room,
                                    base,
                                    jit_const_int(byte, 3 << 2),
                                    jit_const_int(byte, 3 << 4),
                                    jit_const_int(byte, 3 << 6)};
        LLVMValueRef all = jit_assembly(l, text, "=&v,=&v,=&v,=&r,v,r,r,^Yk,^Yk,^Yk", results, arguments,
                                        COUNT_OF(arguments), /*has_effect=*/false);
        LLVMValueRef rows[] = {LLVMBuildExtractValue(l->builder, all, 0, ""),
                               LLVMBuildExtractValue(l->builder, all, 1, "")};
        jit_rows_to_components(l, rows, COUNT_OF(rows));
        for (unsigned c = 0; c < COUNT_OF(rows); c++)
            result[c].parts[part] = rows[c];
    }
}
