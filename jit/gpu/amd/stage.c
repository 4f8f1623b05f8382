/* What vertex and fragment shaders share: arguments in registers, and outputs that wait in variables until
 * the shader's end exports them. */
#include <ctype.h>

#include "jit/gpu/amd/amd.h"

static LLVMTypeRef argument_type(const jit_lowering *l, char letter)
{
    switch (tolower(letter)) {
    case 'i':
        return gpu_int(l);
    case 'l':
        return jit_int_type(l, 64);
    case 'f':
        return gpu_float(l);
    default:
        return LLVMVectorType(gpu_float(l), letter == 'p' ? 2 : 3);
    }
}

LLVMValueRef amd_add_shader(jit_lowering *l, const char *name, LLVMCallConv convention, const char *arguments)
{
    unsigned count = (unsigned)strlen(arguments);
    LLVMTypeRef *types = arena_array(l->source->scratch, LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        types[i] = argument_type(l, arguments[i]);
    LLVMValueRef shader = gpu_add_function(l, name, convention, types, count);
    for (unsigned i = 0; i < count && isupper(arguments[i]); i++)
        jit_add_attribute(l, shader, i + 1, "inreg");
    gpu_of(l)->stage = arena_new(l->source->scratch, amd_stage);
    return shader;
}

void amd_lower_store_output(jit_lowering *l, const ir_instr *instr)
{
    amd_stage *stage = gpu_of(l)->stage;
    LLVMValueRef *variables = instr->op == IR_OP_STORE_BUILTIN
                                  ? stage->builtins[instr->imm[0]].components
                                  : stage->outputs[instr->imm[0]].components + instr->imm[1];
    const ir_instr *value = ir_source(instr, 0);
    for (unsigned c = 0; c < ir_type_count(value->type); c++) {
        if (!variables[c]) {
            variables[c] = jit_variable(l, gpu_float(l));
            LLVMBuildStore(l->prologue, LLVMConstNull(gpu_float(l)), variables[c]);
        }
        LLVMBuildStore(l->builder, LLVMBuildBitCast(l->builder, jit_scalar(l, value, c), gpu_float(l), ""),
                       variables[c]);
    }
}

unsigned amd_output_mask(const amd_output *output)
{
    unsigned mask = 0;
    for (unsigned c = 0; c < IR_MAX_COMPONENTS; c++)
        mask |= (unsigned)(output->components[c] != NULL) << c;
    return mask;
}

void amd_output_values(const jit_lowering *l, const amd_output *output, LLVMValueRef values[4])
{
    for (unsigned c = 0; c < IR_MAX_COMPONENTS; c++)
        values[c] = output->components[c]
                        ? LLVMBuildLoad2(l->builder, gpu_float(l), output->components[c], "")
                        : LLVMConstNull(gpu_float(l));
}

/* A fragment shader's last export also says which pixels are left. */
void amd_export(const jit_lowering *l, unsigned target, unsigned mask, const LLVMValueRef values[4],
                bool is_last)
{
    gpu_call(l, AMDGCN("exp.f32"), gpu_void(l), jit_i32(l, target), jit_i32(l, mask), values[0], values[1],
             values[2], values[3], gpu_bool(l, is_last),
             gpu_bool(l, is_last && l->source->info.stage == IR_STAGE_FRAGMENT));
}

void amd_export_output(const jit_lowering *l, unsigned target, unsigned mask, const amd_output *output,
                       bool is_last)
{
    LLVMValueRef values[IR_MAX_COMPONENTS];
    amd_output_values(l, output, values);
    amd_export(l, target, mask, values, is_last);
}
