/* Compiles a compute shader and runs it: AMD code on the RDNA3 simulator, and PTX through the CUDA driver. */
#include "jit/gpu/gpu.h"
#include "jit/gpu/launch/cuda.h"
#include "jit/gpu/sim/rdna.h"

static bool simulate(arena *a, const gpu_code *code, const ir_dispatch *dispatch, tw_error *error)
{
    size_t root_size;
    gpu_root *root = gpu_root_create(a, &code->layout, dispatch, &root_size, error);
    if (!root)
        return false;
    rdna_region *regions = arena_array(a, rdna_region, dispatch->buffer_count + 1);
    for (size_t i = 0; i < dispatch->buffer_count; i++)
        regions[i] = (rdna_region){dispatch->buffers[i].data, dispatch->buffers[i].size, false};
    regions[dispatch->buffer_count] = (rdna_region){root, root_size, true};

    uint64_t argument = (uintptr_t)root;
    rdna_dispatch work = {.arguments = &argument,
                          .argument_size = sizeof argument,
                          .group_size = {code->layout.group_size, 1, 1},
                          .environment = {.regions = regions, .region_count = dispatch->buffer_count + 1}};
    memcpy(work.group_count, dispatch->counts, sizeof work.group_count);
    rdna_kernel *kernel = rdna_load(code->data, code->size, GPU_ENTRY_NAME, error);
    bool ok = kernel && rdna_run(kernel, &work, error);
    rdna_free(kernel);
    return ok || error_wrap(error, "on the simulator: ");
}

bool gpu_run(const gpu_options *options, const ir_module *module, const ir_dispatch *dispatch,
             tw_error *error)
{
    gpu_family family = options->target->family;
    if (family == GPU_RDNA2)
        return error_set(error, "code for %s can be compiled but not run; the simulator is of gfx1100",
                         options->target->name);
    const gpu_code *code =
        gpu_compile(options, module, family == GPU_NVIDIA ? GPU_FORM_ASM : GPU_FORM_OBJECT, error);
    if (!code)
        return false;
    return family == GPU_NVIDIA ? gpu_run_ptx(module->arena, code->data, dispatch, error)
                                : simulate(module->arena, code, dispatch, error);
}
