/* The statistics of an NVIDIA kernel: instruction counts from its PTX, registers from ptxas, and the
 * occupancy that follows from those. */
#include "jit/gpu/common/backend.h"
#include "jit/gpu/nvidia/ptxas.h"

/* The rules are those of cuda_occupancy.h, in the CUDA toolkit. */
enum {
    LANE_REGISTERS = 2048, /* that a multiprocessor has for each lane of a wave */
    REGISTER_STEP = 8,
    FIRST_AMPERE = 80,
    TWO_SCHEDULERS = 60, /* the one chip that does not have four */
};

/* Each scheduler has its share of the registers. A workgroup must fit four such shares on every chip. */
static uint64_t groups_by_registers(unsigned chip, uint64_t group_waves, uint64_t registers)
{
    uint64_t schedulers = chip == TWO_SCHEDULERS ? 2 : 4;
    registers = align_up(MAX(registers, 1), REGISTER_STEP);
    if (registers * align_up(group_waves, 4) > LANE_REGISTERS)
        return 0;
    return LANE_REGISTERS / schedulers / registers * schedulers / group_waves;
}

/* From Ampere on, CUDA keeps 1 KiB of each workgroup's shared memory for itself. */
static uint64_t groups_by_shared_memory(const gpu_target *target, unsigned chip, uint64_t bytes)
{
    bytes = chip < FIRST_AMPERE ? align_up(bytes, 256) : align_up(bytes + 1024, 128);
    return bytes ? target->shared_kib * 1024 / bytes : UINT64_MAX;
}

int nvidia_occupancy(const gpu_target *target, uint32_t threads, const gpu_statistics *s)
{
    unsigned chip = (unsigned)gpu_number_after(target->name, "sm_");
    uint64_t group_waves = divide_up(threads, (uint64_t)s->wave_size);
    uint64_t groups = MIN(target->most_groups, target->most_waves / group_waves);
    groups = MIN(groups, groups_by_registers(chip, group_waves, (uint64_t)s->vector_registers));
    groups = MIN(groups, groups_by_shared_memory(target, chip, (uint64_t)s->shared_bytes));
    return (int)(groups * group_waves);
}

bool ptxas_measure(arena *a, const gpu_target *target, const gpu_code *assembly, gpu_statistics *s,
                   tw_error *error)
{
    static const gpu_mnemonic kinds[] = {
        {"ld.", GPU_MEMORY},   {"st.", GPU_MEMORY},   {"atom.", GPU_MEMORY}, {"tex.", GPU_MEMORY},
        {"tld4.", GPU_MEMORY}, {"suld.", GPU_MEMORY}, {"sust.", GPU_MEMORY}, {"bra", GPU_BRANCH},
        {"@", GPU_BRANCH},     {"ret", GPU_BRANCH},   {"", GPU_VECTOR},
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
    s->occupancy = nvidia_occupancy(target, assembly->layout.group_size, s);
    return true;
}
