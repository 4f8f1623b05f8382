/* The compute kernel: one wave of a workgroup. */
#include "raster/kernel/frame.h"

static ir_instr *compute_op(raster_frame *frame, const ir_instr *instr, void *local_index)
{
    ir_builder *b = &frame->b;
    if (instr->imm[0] == IR_BUILTIN_LOCAL_INDEX)
        return local_index;
    ir_instr *components[3];
    for (unsigned c = 0; c < 3; c++) {
        components[c] = instr->imm[0] == IR_BUILTIN_WORKGROUP_ID
                            ? raster_param(b, IR_I32, raster_compute_params, workgroup_id[c])
                            : raster_param(b, IR_I32, raster_compute_params, workgroup_count[c]);
    }
    return ir_vec(b, 3, components);
}

ir_module *raster_build_compute_kernel(arena *a, arena *scratch, const raster_kernel_source *source)
{
    raster_frame frame;
    raster_frame_begin(&frame, a, scratch, source, "compute");
    ir_builder *b = &frame.b;
    const uint32_t *size = source->shader->module->info.workgroup_size;
    ir_instr *first = raster_param(b, IR_I32, raster_compute_params, first_index);
    ir_instr *local_index = ir_iadd(b, first, raster_nullary(b, IR_OP_LANE_ID));
    ir_instr *exists = ir_begin_if(b, ir_ult(b, local_index, ir_i32(b, size[0] * size[1] * size[2])));
    raster_frame_run_shader(&frame, compute_op, local_index);
    ir_end(b, exists);
    return raster_frame_end(&frame);
}
