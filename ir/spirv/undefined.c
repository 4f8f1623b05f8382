/* Translates a store of OpUndef, which resets a variable to its state before its first write: zero or
 * garbage, as the profile says, and uninitialised for the sanitizer. SPIR-V keeps all of a function's
 * variables at its top, so this is how a front end says that a declaration is reached again. */
#include "ir/spirv/memory.h"

enum {
    MAX_UNROLLED_SLOTS = 64 /* a larger array is filled by a loop */
};

static bool is_in_loop(const spirv_reader *r)
{
    for (const ir_block *block = r->b.cursor.block; block; block = block->construct->block) {
        if (block->construct->op == IR_OP_LOOP)
            return true;
    }
    return false;
}

/* Most declarations are reached once, and then there is nothing to undo. */
static bool is_still_unwritten(const spirv_reader *r, const spirv_variable *variable)
{
    bool lives_for_this_call = variable->storage == SpvStorageClassFunction || r->body.is_entry_point;
    return lives_for_this_call && variable->first_write == r->in.offset && !variable->initializer &&
           !is_in_loop(r);
}

/* All the elements of an array in `value` are the same. */
static void fill(spirv_reader *r, spirv_pointer pointer, const spirv_value *value)
{
    ir_builder *b = &r->b;
    const spirv_type *type = pointer.to.type;
    if (type->slots <= MAX_UNROLLED_SLOTS) {
        spirv_store(r, pointer, value);
    } else if (type->kind == SPIRV_STRUCT) {
        for (uint32_t i = 0; i < type->length; i++)
            fill(r, spirv_step(r, pointer, ir_i32(b, i)), value->parts[i]);
    } else {
        ir_instr *counter = ir_local(b, 1, 32), *loop = ir_begin_loop(b), *index = ir_get(b, IR_I32, counter);
        ir_break_if(b, ir_ieq(b, index, ir_i32(b, type->length)), loop);
        fill(r, spirv_step(r, pointer, index), value->parts[0]);
        ir_set(b, counter, ir_iadd(b, index, ir_i32(b, 1)));
        ir_end(b, loop);
    }
}

bool spirv_store_undefined(spirv_reader *r, spirv_pointer pointer)
{
    const spirv_variable *variable = spirv_slot(r, spirv_word(r, 0))->variable;
    if (!spirv_slot(r, spirv_word(r, 1))->is_undef || !variable || variable->id != spirv_word(r, 0) ||
        pointer.to.space != SPIRV_SLOTS ||
        (variable->storage != SpvStorageClassFunction && variable->storage != SpvStorageClassPrivate))
        return false;
    if (is_still_unwritten(r, variable))
        return true;
    const spirv_value *garbage = spirv_uninitialised(r, variable->type);
    spirv_annotate_point(r, IR_ANNOTATION_UNINITIALISE, ir_bool(&r->b, true));
    fill(r, pointer, garbage ? garbage : spirv_zero(r, variable->type));
    spirv_annotate_point(r, IR_ANNOTATION_UNINITIALISE, ir_bool(&r->b, false));
    return true;
}
