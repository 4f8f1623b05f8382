/* The statistics of an NVIDIA kernel: instruction counts from its PTX, registers from ptxas, and the
 * occupancy that follows from those. */
#include "jit/gpu/common/backend.h"
#include "jit/gpu/nvidia/ptxas.h"

enum {
    SCHEDULERS = 4,
    LANE_REGISTERS = 512, /* that each lane of a scheduler has */
    REGISTER_STEP = 8,
    SHARED_STEP = 128,
    RESERVED_SHARED = 1024, /* what CUDA takes in each workgroup */
};

static int occupancy(const gpu_target *target, uint32_t threads, const gpu_statistics *s)
{
    uint64_t group_waves = divide_up(threads, (uint64_t)s->wave_size);
    uint64_t register_waves = LANE_REGISTERS / align_up((uint64_t)MAX(s->vector_registers, 1), REGISTER_STEP);
    uint64_t groups = MIN(target->most_waves, SCHEDULERS * register_waves) / group_waves;
    uint64_t shared = align_up((uint64_t)s->shared_bytes + RESERVED_SHARED, SHARED_STEP);
    groups = MIN(groups, MIN(target->most_groups, target->shared_kib * 1024 / shared));
    return (int)(groups * group_waves);
}

bool ptxas_measure(arena *a, const gpu_target *target, const gpu_code *assembly, gpu_statistics *s,
                   tw_error *error)
{
    static const gpu_mnemonic kinds[] = {
        {"ld.", GPU_MEMORY}, {"st.", GPU_MEMORY}, {"atom.", GPU_MEMORY}, {"bra", GPU_BRANCH},
        {"@", GPU_BRANCH},   {"ret", GPU_BRANCH}, {"", GPU_VECTOR},
    };
    gpu_count_instructions(assembly->data, kinds, s);
    s->shared_bytes = MAX(gpu_number_after(assembly->data, " shared_memory["), 0);
    s->scalar_instructions = s->scalar_registers = s->scalar_spills = s->code_bytes = GPU_UNKNOWN;
    s->vector_registers = s->vector_spills = s->scratch_bytes = s->occupancy = GPU_UNKNOWN;

    ptxas_result result;
    if (!ptxas_assemble(a, target->name, assembly->data, &result, error))
        return result.is_absent ||
               (result.report && strstr(result.report, "gpu-name")); /* or lacks the chip */
    s->vector_registers = gpu_number_after(result.report, "Used ");
    s->scratch_bytes = gpu_number_after(result.report, "properties for " GPU_ENTRY_NAME);
    s->vector_spills = gpu_number_after(result.report, "stack frame, ") / (int)sizeof(uint32_t);
    s->occupancy = occupancy(target, assembly->layout.group_size, s);
    return true;
}
