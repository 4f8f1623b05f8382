/* The statistics of an AMD shader, parsed from the comments that LLVM prints in its assembly. */
#include "jit/gpu/amd/amd.h"

/* A kernel has its spills in the HSA metadata. A graphics shader has them as the last two of its pairs of a
 * register and a value, under the numbers 4 and 8. */
static void read_spills(const char *listing, gpu_statistics *s)
{
    s->vector_spills = gpu_number_after(listing, ".vgpr_spill_count:");
    s->scalar_spills = gpu_number_after(listing, ".sgpr_spill_count:");
    static const char key[] = "\n\t.long\t";
    const char *line = strstr(listing, ".AMDGPU.config");
    for (int number = 0, index = 0; line; index++) {
        line = strchr(line + 1, '\n');
        if (!line || strncmp(line, key, strlen(key)) != 0)
            break;
        int value = gpu_number_after(line, key);
        if (index % 2 == 0)
            number = value;
        else if (number == 4 || number == 8)
            *(number == 4 ? &s->scalar_spills : &s->vector_spills) = value;
    }
}

bool amd_measure(arena *a, const gpu_target *target, const gpu_code *assembly, gpu_statistics *s,
                 tw_error *error)
{
    (void)a, (void)target, (void)error;
    static const gpu_mnemonic kinds[] = {
        {"s_branch", GPU_BRANCH}, {"s_cbranch", GPU_BRANCH}, {"s_setpc", GPU_BRANCH},
        {"s_endpgm", GPU_BRANCH}, {"s_load", GPU_MEMORY},    {"s_", GPU_SCALAR},
        {"v_", GPU_VECTOR},       {"", GPU_MEMORY},
    };
    const char *listing = assembly->data;
    gpu_count_instructions(listing, kinds, s);
    s->code_bytes = gpu_number_after(listing, "; codeLenInByte =");
    s->vector_registers = gpu_number_after(listing, "; NumVgprs:");
    s->scalar_registers = gpu_number_after(listing, "NumSgprs:");
    s->scratch_bytes = gpu_number_after(listing, "; ScratchSize:");
    s->shared_bytes = MAX(gpu_number_after(listing, "; LDSByteSize:"), 0);
    s->occupancy = gpu_number_after(listing, "; Occupancy:");
    read_spills(listing, s);
    return true;
}
