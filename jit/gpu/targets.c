/* The GPUs that code can be generated for. */
#include "jit/gpu/amd/backend.h"
#include "jit/gpu/nvidia/backend.h"
#include "jit/gpu/steps.h"

static const gpu_target targets[] = {
    {"gfx1030", GPU_RDNA2, "gfx1030", 16, 0, 0},  {"gfx1100", GPU_RDNA3, "gfx1100", 16, 0, 0},
    {"sm_60", GPU_NVIDIA, "sm_60", 64, 32, 64},   {"sm_61", GPU_NVIDIA, "sm_61", 64, 32, 96},
    {"sm_70", GPU_NVIDIA, "sm_70", 64, 32, 96},   {"sm_72", GPU_NVIDIA, "sm_72", 64, 32, 96},
    {"sm_75", GPU_NVIDIA, "sm_75", 32, 16, 64},   {"sm_80", GPU_NVIDIA, "sm_80", 64, 32, 164},
    {"sm_86", GPU_NVIDIA, "sm_86", 48, 16, 100},  {"sm_87", GPU_NVIDIA, "sm_87", 48, 16, 164},
    {"sm_89", GPU_NVIDIA, "sm_89", 48, 24, 100},  {"sm_90", GPU_NVIDIA, "sm_90", 64, 32, 228},
    {"sm_100", GPU_NVIDIA, "sm_90", 64, 32, 228}, {"sm_103", GPU_NVIDIA, "sm_90", 64, 32, 228},
    {"sm_110", GPU_NVIDIA, "sm_90", 48, 24, 228}, {"sm_120", GPU_NVIDIA, "sm_90", 48, 24, 100},
    {"sm_121", GPU_NVIDIA, "sm_90", 48, 24, 100},
};

const char gpu_target_names[] =
    "gfx1030, gfx1100, or sm_ and 60, 61, 70, 72, 75, 80, 86, 87, 89, 90, 100, 103, 110, 120 or 121";

const gpu_target *gpu_find_target(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        if (strcmp(name, targets[i].name) == 0)
            return &targets[i];
    }
    return NULL;
}

const gpu_backend *gpu_backend_of(const gpu_target *target)
{
    return target->family == GPU_NVIDIA ? &nvidia_backend : &amd_backend;
}

const char *gpu_profile_name(const gpu_target *target)
{
    return gpu_backend_of(target)->profile;
}

pass_target gpu_pass_target(const gpu_options *options)
{
    const gpu_backend *backend = gpu_backend_of(options->target);
    pass_target target = backend->passes;
    target.has_fma = target.has_half_conversion = true;
    target.has_approximations = !options->exact_math;
    target.has_power &= !options->exact_math;
    return target;
}
