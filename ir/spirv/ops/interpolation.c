/* interpolateAtCentroid, interpolateAtSample and interpolateAtOffset.
 *
 * Each reads the whole of its input again, into a local, and follows the pointer there. So any index may be
 * computed, and the passes drop the parts that a constant one does not reach.
 */
#include "ir/spirv/memory.h"

/* See spirv_read_input for `where`. */
static const spirv_value *interpolate(spirv_reader *r, ir_instr *where)
{
    spirv_pointer pointer = spirv_pointer_operand(r, 0);
    const spirv_variable *variable = pointer.to.variable;
    spirv_require(r,
                  r->module->info.stage == IR_STAGE_FRAGMENT && variable &&
                      variable->storage == SpvStorageClassInput,
                  "only an input of a fragment shader can be interpolated");
    pointer.base = spirv_local(r, variable->type);
    spirv_read_input(r, variable, pointer.base, where);
    return spirv_load(r, pointer);
}

static const spirv_value *read_at_centroid(spirv_reader *r)
{
    return interpolate(r, NULL);
}

static const spirv_value *read_at_sample(spirv_reader *r)
{
    return interpolate(r, spirv_index(r, 1));
}

static const spirv_value *read_at_offset(spirv_reader *r)
{
    ir_instr *offset = spirv_number(r, 1, IR_KIND_FLOAT);
    spirv_require(r, ir_type_count(offset->type) == 2, "an offset has two components");
    return interpolate(r, spirv_convert(&r->b, IR_OP_FCONVERT, ir_type_vector(IR_F32, 2), offset));
}

const spirv_op spirv_glsl_interpolation_ops[] = {
    SPIRV_GLSL_VALUE(InterpolateAtCentroid, read_at_centroid),
    SPIRV_GLSL_VALUE(InterpolateAtSample, read_at_sample),
    SPIRV_GLSL_VALUE(InterpolateAtOffset, read_at_offset),
    {0},
};
