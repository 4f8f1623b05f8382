/* A stand-in for the CUDA driver. It runs no PTX: a launch prints its shape and adds the buffer of descriptor
 * 0 to that of descriptor 1. The function that MOCK_CUDA_FAILS names fails, and what is left allocated at the
 * end is reported. */
#include <stdlib.h>

#include "jit/gpu/launch/layout.h"

#define EXPORT(name, ...)                                         \
    __attribute__((visibility("default"))) int name(__VA_ARGS__); \
    int name(__VA_ARGS__)

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter): the signatures are the driver's. */

/* A device address is an offset into this, so that a host address cannot pass for one. */
static _Alignas(16) uint8_t memory[1 << 20];
static size_t used = 16, live;

static int status(const char *function)
{
    const char *failing = getenv("MOCK_CUDA_FAILS");
    return failing && strcmp(failing, function) == 0 ? 100 : 0;
}

static void *at(uint64_t address)
{
    if (address >= used)
        abort();
    return memory + address;
}

EXPORT(cuGetErrorString, int code, const char **text)
{
    *text = "told to fail";
    return 0;
}

EXPORT(cuInit, unsigned flags)
{
    return status(__func__);
}

EXPORT(cuDeviceGet, int *device, int ordinal)
{
    *device = ordinal;
    return 0;
}

EXPORT(cuDevicePrimaryCtxRetain, void **context, int device)
{
    *context = memory;
    return 0;
}

EXPORT(cuDevicePrimaryCtxRelease_v2, int device)
{
    if (live)
        fprintf(stderr, "%zu objects were not freed\n", live);
    return 0;
}

EXPORT(cuCtxSetCurrent, void *context)
{
    return context != memory;
}

EXPORT(cuCtxSynchronize, void)
{
    return status(__func__);
}

EXPORT(cuModuleLoadDataEx, void **module, const void *image, unsigned count, int *options, void **values)
{
    if (status(__func__)) {
        snprintf(values[0], (size_t)values[1], "line 1: wrong chip\nmore");
        return status(__func__);
    }
    *module = (void *)image;
    live++;
    return 0;
}

EXPORT(cuModuleGetFunction, void **function, void *module, const char *name)
{
    char entry[64];
    snprintf(entry, sizeof entry, ".entry %s(", name);
    *function = strstr(module, entry);
    return !*function;
}

EXPORT(cuModuleUnload, void *module)
{
    live--;
    return 0;
}

EXPORT(cuMemAlloc_v2, uint64_t *address, size_t size)
{
    if (!size || size > sizeof memory - used)
        return 2;
    *address = used;
    used += align_up(size, 16);
    live++;
    return 0;
}

EXPORT(cuMemFree_v2, uint64_t address)
{
    live--;
    return 0;
}

EXPORT(cuMemcpyHtoD_v2, uint64_t to, const void *from, size_t size)
{
    memcpy(at(to), from, size);
    return 0;
}

EXPORT(cuMemcpyDtoH_v2, void *to, uint64_t from, size_t size)
{
    memcpy(to, at(from), size);
    return 0;
}

EXPORT(cuLaunchKernel, void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
       unsigned block_y, unsigned block_z, unsigned shared_size, void *stream, void **arguments, void **extra)
{
    const gpu_root *root = at(*(const uint64_t *)arguments[0]);
    if (!status("cuCtxSynchronize"))
        printf("grid %u %u %u, block %u %u %u, root %u %u %u\n", grid_x, grid_y, grid_z, block_x, block_y,
               block_z, root->workgroup_count[0], root->workgroup_count[1], root->workgroup_count[2]);
    const uint8_t *from = at(root->descriptors[0].address);
    uint8_t *to = at(root->descriptors[1].address);
    for (uint32_t i = 0; i < MIN(root->descriptors[0].size, root->descriptors[1].size); i++)
        to[i] += from[i];
    return 0;
}

/* NOLINTEND(misc-unused-parameters, readability-non-const-parameter) */
