/* Loads libcuda with dlopen, uploads the buffers, launches the kernel and copies the buffers back. The few
 * functions of the CUDA driver API that this needs are declared here, so building needs no CUDA toolkit. */
#include "jit/gpu/launch/cuda.h"

#include <dlfcn.h>

#define LIBRARY "libcuda.so.1"

enum {
    JIT_ERROR_LOG_BUFFER = 5,
    JIT_ERROR_LOG_BUFFER_SIZE = 6,
    LOG_SIZE = 512,
};

/* The part of the driver's API that is used. Each returns 0 or an error code. A handle is a pointer, and an
 * address on the device has 64 bits. */
/* clang-format off */
#define DRIVER_FUNCTIONS(X) \
    X(cuGetErrorString, int code, const char **text) \
    X(cuInit, unsigned flags) \
    X(cuDeviceGet, int *device, int ordinal) \
    X(cuDevicePrimaryCtxRetain, void **context, int device) \
    X(cuDevicePrimaryCtxRelease_v2, int device) \
    X(cuCtxSetCurrent, void *context) \
    X(cuCtxSynchronize, void) \
    X(cuModuleLoadDataEx, void **module, const void *image, unsigned count, int *options, void **values) \
    X(cuModuleGetFunction, void **function, void *module, const char *name) \
    X(cuModuleUnload, void *module) \
    X(cuMemAlloc_v2, uint64_t *address, size_t size) \
    X(cuMemFree_v2, uint64_t address) \
    X(cuMemcpyHtoD_v2, uint64_t to, const void *from, size_t size) \
    X(cuMemcpyDtoH_v2, void *to, uint64_t from, size_t size) \
    X(cuLaunchKernel, void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x, \
      unsigned block_y, unsigned block_z, unsigned shared_size, void *stream, void **arguments, void **extra)
/* clang-format on */

typedef struct session {
#define FIELD(name, ...) int (*(name))(__VA_ARGS__);
    DRIVER_FUNCTIONS(FIELD)
    tw_error *error;
    const ir_dispatch *dispatch;
    gpu_layout layout;
    gpu_root *root;
    size_t root_size;
    uint64_t allocations[GPU_MAX_DESCRIPTORS + 1];
    size_t allocation_count;
} session;

static bool check(const session *s, const char *function, int code)
{
    if (code == 0)
        return true;
    const char *text = NULL;
    s->cuGetErrorString(code, &text);
    return error_set(s->error, "%s: %s (CUDA error %d)", function, text ? text : "failed", code);
}

#define CALL(s, function, ...) check(s, #function, (s)->function(__VA_ARGS__))

static bool find_function(void *library, const char *name, void *field, tw_error *error)
{
    void *function = dlsym(library, name);
    memcpy(field, (const void *)&function, sizeof function);
    return function || error_set(error, "the NVIDIA driver is too old: " LIBRARY " has no %s", name);
}

/* The driver starts threads of its own, so it is never closed. */
static bool open_driver(session *s)
{
    void *library = dlopen(LIBRARY, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return error_set(s->error, "there is no NVIDIA GPU to run on: its driver cannot be loaded (%s)",
                         dlerror());
#define FIND(name, ...) find_function(library, #name, (void *)&s->name, s->error) &&
    return DRIVER_FUNCTIONS(FIND) true;
}

static bool upload(session *s, const void *data, size_t size, uint64_t *address)
{
    if (!CALL(s, cuMemAlloc_v2, address, MAX(size, 1)))
        return false;
    s->allocations[s->allocation_count++] = *address;
    return !size || CALL(s, cuMemcpyHtoD_v2, *address, data, size);
}

static const ir_buffer *bound_buffer(const session *s, uint32_t index)
{
    return ir_find_buffer(s->dispatch, s->layout.bindings[index].binding);
}

static bool launch(session *s, void *function)
{
    gpu_descriptor *descriptors = s->root->descriptors;
    for (uint32_t i = 0; i < s->layout.binding_count; i++) {
        if (!upload(s, bound_buffer(s, i)->data, descriptors[i].size, &descriptors[i].address))
            return false;
    }
    uint64_t root;
    const uint32_t *counts = s->dispatch->counts;
    if (!upload(s, s->root, s->root_size, &root) ||
        !CALL(s, cuLaunchKernel, function, counts[0], counts[1], counts[2], s->layout.group_size, 1, 1, 0,
              NULL, (void *[]){&root}, NULL) ||
        !CALL(s, cuCtxSynchronize, ))
        return false;
    for (uint32_t i = 0; i < s->layout.binding_count; i++) {
        if (descriptors[i].size &&
            !CALL(s, cuMemcpyDtoH_v2, bound_buffer(s, i)->data, descriptors[i].address, descriptors[i].size))
            return false;
    }
    return true;
}

static bool load_and_launch(session *s, const char *ptx)
{
    char log[LOG_SIZE] = "";
    int options[] = {JIT_ERROR_LOG_BUFFER, JIT_ERROR_LOG_BUFFER_SIZE};
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the driver takes a number in place of a pointer */
    void *values[] = {log, (void *)(uintptr_t)(sizeof log - 1)}, *module, *function;
    if (!CALL(s, cuModuleLoadDataEx, &module, ptx, COUNT_OF(options), options, values))
        return error_wrap(s->error, "this GPU does not take the PTX: %.*s%s", (int)strcspn(log, "\n"), log,
                          *log ? "; " : "");
    bool ok = CALL(s, cuModuleGetFunction, &function, module, GPU_ENTRY_NAME) && launch(s, function);
    while (s->allocation_count)
        s->cuMemFree_v2(s->allocations[--s->allocation_count]);
    s->cuModuleUnload(module);
    return ok;
}

bool gpu_run_ptx(arena *a, const char *ptx, const ir_dispatch *dispatch, tw_error *error)
{
    session state = {.error = error, .dispatch = dispatch}, *s = &state;
    if (!gpu_layout_parse(ptx, &s->layout, error))
        return false;
    s->root = gpu_root_create(a, &s->layout, dispatch, &s->root_size, error);
    if (!s->root || !open_driver(s))
        return false;
    int device;
    void *context;
    if (!CALL(s, cuInit, 0) || !CALL(s, cuDeviceGet, &device, 0))
        return error_wrap(error, "there is no NVIDIA GPU to run on: ");
    if (!CALL(s, cuDevicePrimaryCtxRetain, &context, device))
        return false;
    bool ok = CALL(s, cuCtxSetCurrent, context) && load_and_launch(s, ptx);
    s->cuDevicePrimaryCtxRelease_v2(device);
    return ok;
}
