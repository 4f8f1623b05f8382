/* ABI lowering for the GPU targets: turns descriptors and push constants into loads from the gpu_root,
 * adds the bounds checks that the hardware lacks, and emits the prologue of a workgroup. Inputs, outputs and
 * image ops stay as they are, for the hardware to do. */
#include "ir/shader/bounded.h"
#include "ir/shader/terminate.h"
#include "ir/shader/wave.h"
#include "jit/gpu/steps.h"

typedef struct abi {
    ir_builder b;
    const gpu_lowering *g;
    bool writes_memory;
    const gpu_layout *layout;
    ir_instr *root, *zeros;
} abi;

static uint64_t binding_key(uint32_t set, uint32_t binding)
{
    return (uint64_t)set << 32 | binding;
}

/* The index of the resource's binding in the sorted layout, or the index at which to insert it. */
static uint32_t find_binding(const gpu_layout *layout, const ir_instr *resource)
{
    uint32_t i = 0;
    while (i < layout->binding_count && binding_key(layout->bindings[i].set, layout->bindings[i].binding) <
                                            binding_key(resource->imm[0], resource->imm[1]))
        i++;
    return i;
}

static uint64_t descriptors_before(const gpu_layout *layout, uint32_t index)
{
    uint64_t count = 0;
    for (uint32_t i = 0; i < index; i++)
        count += layout->bindings[i].count;
    return count;
}

static bool add_binding(gpu_layout *layout, const ir_instr *resource)
{
    uint32_t index = find_binding(layout, resource);
    gpu_binding *binding = &layout->bindings[index];
    if (index == layout->binding_count || binding->set != resource->imm[0] ||
        binding->binding != resource->imm[1]) {
        if (layout->binding_count == GPU_MAX_DESCRIPTORS)
            return false;
        memmove(binding + 1, binding, (layout->binding_count++ - index) * sizeof *binding);
        *binding = (gpu_binding){resource->imm[0], resource->imm[1], 1};
    }
    binding->count = MAX(binding->count, resource->imm[2]);
    return descriptors_before(layout, layout->binding_count) <= GPU_MAX_DESCRIPTORS;
}

static ir_instr *read_constant(ir_builder *b, ir_type type, ir_instr *address, ir_instr *offset, size_t imm)
{
    return ir_load(b, type, address, offset, (uint32_t)imm, IR_READ_ONLY | IR_SAFE);
}

static ir_instr *descriptor_address(abi *f, const ir_instr *resource)
{
    ir_builder *b = &f->b;
    uint64_t first = descriptors_before(f->layout, find_binding(f->layout, resource));
    ir_instr *offset = ir_imul(b, ir_bounded_element(b, resource), ir_i32(b, sizeof(gpu_descriptor)));
    offset = ir_iadd(b, offset, ir_i32(b, (uint32_t)(sizeof(gpu_root) + first * sizeof(gpu_descriptor))));
    return ir_iadd(b, f->root, ir_uconvert(b, IR_I64, offset));
}

static ir_span buffer_of(ir_builder *b, const ir_instr *access)
{
    ir_instr *descriptor = ir_source(access, 0);
    ir_instr *address = read_constant(b, IR_I64, descriptor, NULL, offsetof(gpu_descriptor, address));
    return (ir_span){address, read_constant(b, IR_I32, descriptor, NULL, offsetof(gpu_descriptor, size))};
}

static ir_instr *lane_id(ir_builder *b)
{
    return ir_emit_array(b, IR_OP_LANE_ID, IR_I32, 0, NULL);
}

static ir_instr *quad_element(ir_builder *b, const ir_instr *access, ir_type type)
{
    ir_instr *lane_in_quad = ir_and(b, lane_id(b), ir_i32(b, 3));
    return ir_iadd(b, ir_source(access, 1), ir_imul(b, lane_in_quad, ir_i32(b, ir_type_size(type))));
}

static ir_instr *store_quad(ir_builder *b, const ir_instr *store)
{
    ir_instr *branch = ir_begin_if(b, ir_source(store, 3)), *value = ir_source(store, 2);
    ir_store(b, ir_source(store, 0), quad_element(b, store, value->type), 0, value);
    ir_end(b, branch);
    return NULL;
}

/* A GPU faults on an access that is not aligned to its components. */
static ir_instr *bound_shared(ir_builder *b, ir_instr *access, ir_type type)
{
    ir_instr *offset = ir_bounded_offset(b, access, b->fn->module->info.shared_size);
    ir_set_source(access, 0, ir_and(b, offset, ir_i32(b, -(ir_type_bits(type) / 8))));
    return access;
}

static ir_instr *is_real_lane(ir_builder *b)
{
    return ir_not(b, ir_emit_array(b, IR_OP_IS_HELPER, IR_BOOL, 0, NULL));
}

/* The value that replaces an instruction, or the instruction itself if it stays. */
static ir_instr *replacement(abi *f, ir_instr *instr)
{
    ir_builder *b = &f->b;
    const ir_module *module = b->fn->module;
    if (instr->op == IR_OP_LOAD_BUFFER)
        instr->flags |= ir_bounded_load_flags(instr, f->writes_memory) & IR_READ_ONLY;
    /* The hardware checks each word of a vector by itself, where the IR takes all or none. */
    if (!f->g->exact_math && f->g->backend->checks_bounds && f->g->backend->checks_bounds(instr))
        return instr;
    switch (instr->op) {
    case IR_OP_RESOURCE:
        return descriptor_address(f, instr);
    case IR_OP_LOAD_PUSH:
        return read_constant(b, instr->type, f->root, ir_bounded_offset(b, instr, GPU_MAX_PUSH_BYTES),
                             offsetof(gpu_root, push_constants));
    case IR_OP_LOAD_BUFFER:
        return ir_bounded_load(b, instr, buffer_of(b, instr), f->zeros, /*shader_writes=*/true);
    case IR_OP_STORE_BUFFER:
    case IR_OP_ATOMIC_BUFFER:
        return ir_bounded_write(b, instr, buffer_of(b, instr),
                                module->info.stage == IR_STAGE_FRAGMENT ? is_real_lane(b) : NULL);
    case IR_OP_STORE:
    case IR_OP_ATOMIC:
        return module->info.stage == IR_STAGE_FRAGMENT ? ir_write_if(b, instr, is_real_lane(b)) : instr;
    case IR_OP_BUFFER_SIZE:
        return buffer_of(b, instr).size;
    case IR_OP_LOAD_SHARED:
    case IR_OP_ATOMIC_SHARED:
        return bound_shared(b, instr, instr->type);
    case IR_OP_STORE_SHARED:
        return bound_shared(b, instr, ir_source(instr, 1)->type);
    case IR_OP_LOAD_BUILTIN:
        return instr->imm[0] == IR_BUILTIN_WORKGROUP_COUNT
                   ? read_constant(b, instr->type, f->root, NULL, offsetof(gpu_root, workgroup_count))
                   : instr;
    case IR_OP_WAVE_WIDTH:
        return ir_i32(b, module->profile->subgroup_size);
    case IR_OP_QUAD_ID:
        return ir_ushr(b, lane_id(b), ir_i32(b, 2));
    case IR_OP_LOAD_QUAD:
        return ir_load(b, instr->type, ir_source(instr, 0), quad_element(b, instr, instr->type), 0, 0);
    case IR_OP_STORE_QUAD:
        return store_quad(b, instr);
    default:
        return instr;
    }
}

/* Zeroes shared memory, which the IR defines to start as zeros. The hardware leaves in it whatever the
 * previous workgroup wrote. */
static void clear_shared(ir_builder *b, ir_instr *local_index, uint32_t group_size)
{
    ir_shader_info *info = &b->fn->module->info;
    info->shared_size = (uint32_t)align_up(info->shared_size, sizeof(uint32_t));
    ir_instr *next = ir_variable(b, ir_imul(b, local_index, ir_i32(b, sizeof(uint32_t))));
    ir_instr *loop = ir_begin_loop(b), *offset = ir_get(b, IR_I32, next);
    ir_break_if(b, ir_ule(b, ir_i32(b, info->shared_size), offset), loop);
    ir_emit(b, IR_OP_STORE_SHARED, IR_VOID, offset, ir_i32(b, 0));
    ir_set(b, next, ir_iadd(b, offset, ir_i32(b, group_size * sizeof(uint32_t))));
    ir_end(b, loop);
    ir_emit_array(b, IR_OP_BARRIER, IR_VOID, 0, NULL);
}

/* Returns the number of threads. */
static uint32_t start_workgroup(ir_builder *b, bool observes_wave)
{
    const ir_module *module = b->fn->module;
    uint32_t count = ir_workgroup_invocations(&module->info);
    uint32_t threads = observes_wave ? (uint32_t)align_up(count, module->profile->subgroup_size) : count;
    ir_instr *local_index = ir_emit_imm(b, IR_OP_LOAD_BUILTIN, IR_I32, IR_BUILTIN_LOCAL_INDEX);
    if (module->info.shared_size)
        clear_shared(b, local_index, threads);
    if (threads > count)
        ir_break_if(b, ir_ule(b, ir_i32(b, count), local_index), b->fn->root);
    return threads;
}

static bool writes_memory(const ir_instr *instr)
{
    return ir_has_trait(instr, IR_WRITES) &&
           (ir_descriptor_count(instr->op) || instr->op == IR_OP_STORE || instr->op == IR_OP_ATOMIC);
}

bool gpu_lower_abi(const gpu_lowering *g, ir_module *module, gpu_layout *layout, tw_error *error)
{
    ir_function *fn = ir_entry(module);
    bool writes = false;
    ir_foreach_nested (instr, fn->root) {
        writes |= writes_memory(instr);
        if (instr->op == IR_OP_RESOURCE && !add_binding(layout, instr))
            return error_set(error, "%sa shader may use at most %d descriptors",
                             ir_source_location_prefix(module, instr->source_location), GPU_MAX_DESCRIPTORS);
    }
    bool observes_wave = ir_observes_wave(module);
    abi f = {.b = {.fn = fn, .cursor = ir_at_start(ir_body(fn->root))},
             .g = g,
             .writes_memory = writes,
             .layout = layout};
    ir_terminate_lanes(&f.b, fn->root);
    f.root = ir_emit_imm(&f.b, IR_OP_PARAM, IR_I64, 0);
    f.zeros = ir_add_zeros(&f.b);
    ir_foreach_nested (instr, fn->root) {
        f.b = ir_builder_before(fn, instr);
        ir_instr *value = replacement(&f, instr);
        if (value != instr)
            ir_replace(instr, value);
    }
    if (module->info.stage == IR_STAGE_KERNEL)
        layout->group_size = module->profile->subgroup_size;
    if (module->info.stage == IR_STAGE_COMPUTE)
        layout->group_size =
            start_workgroup(&(ir_builder){.fn = fn, .cursor = ir_after(f.zeros)}, observes_wave);
    return true;
}
