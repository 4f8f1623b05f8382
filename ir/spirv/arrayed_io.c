/* The inputs and outputs that several invocations see: the vertices that a tessellation or geometry shader
 * takes, the vertices that a tessellation control shader makes, and per-patch variables.
 *
 * They are not copied into globals as other inputs are, since a shader reads few of up to 32 vertices, often
 * by a computed index. A pointer to one holds a vertex and a word instead, and each access goes to memory:
 *
 *   layout(location = 3) in vec2 uv[];   uv[i].y   ->   load_io input, vertex i, word 4 * 3 + 1
 */
#include "ir/shader/interface.h"
#include "ir/spirv/memory.h"

/* The first word of a built-in that is kept in memory, or 0 for any other variable or member. */
static uint32_t builtin_word(const spirv_reader *r, uint32_t id, int member)
{
    static const uint8_t words[] = {
        [SpvBuiltInPosition] = IR_POSITION_WORD,           [SpvBuiltInPointSize] = IR_POINT_SIZE_WORD,
        [SpvBuiltInClipDistance] = 4 * IR_CLIP_DISTANCES,  [SpvBuiltInCullDistance] = 4 * IR_CULL_DISTANCES,
        [SpvBuiltInTessLevelOuter] = IR_OUTER_LEVELS_WORD, [SpvBuiltInTessLevelInner] = IR_INNER_LEVELS_WORD,
    };
    const uint32_t *code = spirv_decoration(r, id, member, SpvDecorationBuiltIn);
    return code && *code < COUNT_OF(words) ? words[*code] : 0;
}

bool spirv_is_in_io(const spirv_reader *r, const spirv_variable *variable)
{
    ir_stage stage = r->module->info.stage;
    if (variable->storage == SpvStorageClassOutput)
        return stage == IR_STAGE_TESS_CONTROL;
    return stage > IR_STAGE_VERTEX && stage < IR_STAGE_FRAGMENT &&
           (builtin_word(r, variable->id, SPIRV_WHOLE) ||
            !spirv_decoration(r, variable->id, SPIRV_WHOLE, SpvDecorationBuiltIn));
}

static const spirv_type *without_arrays(const spirv_type *type)
{
    while (type->kind == SPIRV_ARRAY)
        type = type->element;
    return type;
}

static bool is_per_patch(const spirv_reader *r, const spirv_variable *variable)
{
    const uint32_t *code = spirv_decoration(r, variable->id, SPIRV_WHOLE, SpvDecorationBuiltIn);
    return (code && (*code == SpvBuiltInTessLevelOuter || *code == SpvBuiltInTessLevelInner)) ||
           spirv_decoration(r, variable->id, SPIRV_WHOLE, SpvDecorationPatch) ||
           spirv_decoration(r, without_arrays(variable->type)->id, 0, SpvDecorationPatch);
}

/* The count stops just past the limit. */
static uint32_t count_locations(spirv_reader *r, const spirv_type *type)
{
    spirv_spend(r, 1);
    if (type->ir)
        return (uint32_t)divide_up(ir_type_count(type->ir) * MAX(ir_type_bits(type->ir), 32), 4 * 32);
    uint64_t count = 0;
    if (type->kind != SPIRV_STRUCT && type->element)
        count = (uint64_t)type->length * count_locations(r, type->element);
    for (uint32_t i = 0; type->kind == SPIRV_STRUCT && i < type->length; i++)
        count += count_locations(r, type->members[i].type);
    return (uint32_t)MIN(count, IR_MAX_LOCATIONS + 1);
}

static uint32_t decoration_or_zero(const spirv_reader *r, uint32_t id, int member, SpvDecoration decoration)
{
    const uint32_t *literal = spirv_decoration(r, id, member, decoration);
    return literal ? MIN(*literal, IR_MAX_LOCATIONS) : 0;
}

/* A member's location, counted from the variable's. It is negative if it comes before that. */
static int32_t member_location(spirv_reader *r, const spirv_variable *variable, const spirv_type *type,
                               int member)
{
    int32_t distance = 0;
    for (; !spirv_decoration(r, type->id, member, SpvDecorationLocation); member--) {
        if (member == 0)
            return distance;
        distance += (int32_t)count_locations(r, type->members[member - 1].type);
    }
    return distance + (int32_t)decoration_or_zero(r, type->id, member, SpvDecorationLocation) -
           (int32_t)decoration_or_zero(r, variable->id, SPIRV_WHOLE, SpvDecorationLocation);
}

/* Finds the locations that an access through the variable may reach. `type` is that of one vertex. */
static void find_range(spirv_reader *r, spirv_variable *variable, const spirv_type *type)
{
    const spirv_type *block = without_arrays(type);
    if (spirv_decoration(r, variable->id, SPIRV_WHOLE, SpvDecorationBuiltIn) ||
        spirv_decoration(r, block->id, 0, SpvDecorationBuiltIn)) {
        variable->first_location = IR_MAX_LOCATIONS;
        variable->location_count = IR_IO_LOCATION_COUNT - IR_MAX_LOCATIONS;
        return;
    }
    int32_t base = (int32_t)decoration_or_zero(r, variable->id, SPIRV_WHOLE, SpvDecorationLocation);
    int32_t first = IR_MAX_LOCATIONS, last = 0;
    int32_t later_elements = (int32_t)(count_locations(r, type) - count_locations(r, block));
    for (int i = 0; i < (block->kind == SPIRV_STRUCT ? (int)block->length : 1); i++) {
        bool is_member = block->kind == SPIRV_STRUCT;
        int32_t start = base + (is_member ? member_location(r, variable, block, i) : 0);
        int32_t count = (int32_t)count_locations(r, is_member ? block->members[i].type : block);
        first = MIN(first, start);
        last = MAX(last, start + count + later_elements - 1);
    }
    spirv_require(r, first <= last && last < IR_MAX_LOCATIONS,
                  "an input or output lies beyond the %d locations that there are", IR_MAX_LOCATIONS);
    variable->first_location = (uint32_t)first;
    variable->location_count = (uint32_t)(last - first + 1);
}

spirv_pointer spirv_io_pointer(spirv_reader *r, spirv_variable *variable)
{
    bool is_arrayed = !is_per_patch(r, variable);
    spirv_require(r, !is_arrayed || variable->type->kind == SPIRV_ARRAY,
                  "%%%u must be an array with an element for each vertex", variable->id);
    if (!variable->location_count)
        find_range(r, variable, is_arrayed ? variable->type->element : variable->type);
    variable->io = !is_arrayed                                 ? IR_IO_PATCH
                   : variable->storage == SpvStorageClassInput ? IR_IO_INPUT
                                                               : IR_IO_OUTPUT;

    uint32_t builtin = builtin_word(r, variable->id, SPIRV_WHOLE);
    return (spirv_pointer){
        .to = {variable->type, variable, .space = SPIRV_IO,
               .flags = (is_arrayed ? SPIRV_PER_VERTEX : 0) | (builtin ? SPIRV_COMPACT : 0)},
        .base = ir_i32(&r->b, 0),
        .offset = builtin
                      ?: 4 * decoration_or_zero(r, variable->id, SPIRV_WHOLE, SpvDecorationLocation) +
                             decoration_or_zero(r, variable->id, SPIRV_WHOLE, SpvDecorationComponent),
    };
}

void spirv_step_to_io_member(spirv_reader *r, spirv_pointer *pointer, int member)
{
    const spirv_type *type = pointer->to.type;
    if (spirv_decoration(r, type->id, member, SpvDecorationBuiltIn)) {
        pointer->offset = builtin_word(r, type->id, member);
        pointer->to.flags |= SPIRV_COMPACT;
        spirv_require(r, pointer->offset, "this built-in cannot pass between stages");
        return;
    }
    pointer->offset += 4 * (uint32_t)member_location(r, pointer->to.variable, type, member) +
                       decoration_or_zero(r, type->id, member, SpvDecorationComponent);
}

uint32_t spirv_io_stride(spirv_reader *r, const spirv_pointer *pointer)
{
    const spirv_type *type = pointer->to.type;
    if (type->ir || (pointer->to.flags & SPIRV_COMPACT))
        return ir_type_bits(type->element->ir) == 64 ? 2 : 1;
    return 4 * count_locations(r, type->element);
}

/* How many components one op moves. */
static unsigned slice_length(spirv_reader *r, const spirv_type *type)
{
    spirv_require(r, type->kind == SPIRV_NUMBER && !ir_type_is_bool(type->ir),
                  "the type %%%u cannot be an input or output", type->id);
    return ir_type_bits(type->ir) == 64 ? 2 : IR_MAX_COMPONENTS;
}

static ir_instr *set_range(ir_instr *access, const spirv_variable *variable)
{
    access->imm[0] = variable->io;
    access->imm[1] = variable->first_location;
    access->imm[2] = variable->location_count;
    return access;
}

ir_instr *spirv_load_io(spirv_reader *r, const spirv_pointer *pointer)
{
    ir_builder *b = &r->b;
    const spirv_variable *variable = pointer->to.variable;
    unsigned most = slice_length(r, pointer->to.type), count = ir_type_count(pointer->to.type->ir);
    ir_instr *components[IR_MAX_COMPONENTS];
    spirv_pointer at = *pointer;
    for (unsigned first = 0; first < count; first += most, at.offset += 4) {
        ir_type type = ir_type_vector(pointer->to.type->ir, MIN(most, count - first));
        ir_instr *load = ir_emit(b, IR_OP_LOAD_IO, spirv_interface_type(type), at.base, spirv_offset(r, &at));
        set_range(load, variable)->flags = variable->storage == SpvStorageClassInput ? IR_READ_ONLY : 0;
        ir_instr *slice = spirv_from_interface(b, load, type);
        for (unsigned i = 0; i < ir_type_count(type); i++)
            components[first + i] = ir_extract(b, slice, i);
    }
    return ir_vec(b, count, components);
}

void spirv_store_io(spirv_reader *r, const spirv_pointer *pointer, ir_instr *value)
{
    ir_builder *b = &r->b;
    spirv_require(r, pointer->to.variable->storage == SpvStorageClassOutput, "it writes to read-only memory");
    unsigned most = slice_length(r, pointer->to.type), count = ir_type_count(value->type);
    spirv_pointer at = *pointer;
    for (unsigned first = 0; first < count; first += most, at.offset += 4) {
        ir_instr *words = spirv_to_interface(b, spirv_slice(b, value, first, MIN(most, count - first)),
                                             at.to.type->is_signed);
        set_range(ir_emit(b, IR_OP_STORE_IO, IR_VOID, at.base, spirv_offset(r, &at), words), at.to.variable);
    }
}
