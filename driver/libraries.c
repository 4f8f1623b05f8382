/* Loads the JIT's back end when a kernel first needs LLVM, and the GPU executor when a device asks for it.
 * Without the first, the driver still gives the same results, from the wide interpreter. */
#include "driver/libraries.h"

#include <dlfcn.h>
#include <libgen.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "jit/module/module.h"

typedef struct library {
    const char *file;
    char path[PATH_MAX];
    struct stat at_start;
} library;

static library llvm_library = {.file = JIT_MODULE_FILE}, gpu_library = {.file = GPU_EXECUTOR_FILE};

static struct {
    const jit_backend *backend;
    tw_error error;
} module;

static void locate(library *l)
{
    Dl_info driver;
    char path[PATH_MAX];
    if (dladdr(l, &driver) && realpath(driver.dli_fname, path))
        snprintf(l->path, sizeof l->path, "%s/%s", dirname(path), l->file);
    stat(l->path, &l->at_start);
}

/* It runs when the driver is loaded, before the program can change its working directory. */
__attribute__((constructor)) static void locate_libraries(void)
{
    locate(&llvm_library);
    locate(&gpu_library);
}

/* An upgrade under a running program brings a library that does not fit the driver in memory. */
static bool is_replaced(const library *l)
{
    struct stat now;
    return stat(l->path, &now) == 0 &&
           (now.st_ino != l->at_start.st_ino || now.st_mtime != l->at_start.st_mtime);
}

/* NULL on failure. */
static void *load(const library *l, const char *symbol, tw_error *error)
{
    if (is_replaced(l)) {
        error_format(error, "%s has changed since the program started", l->file);
        return NULL;
    }
    void *handle = dlopen(*l->path ? l->path : l->file, RTLD_NOW | RTLD_LOCAL);
    void *address = handle ? dlsym(handle, symbol) : NULL;
    if (!address)
        error_format(error, "%s", dlerror());
    return address;
}

const gpu_executor *driver_open_executor(tw_error *error)
{
    __typeof__(tilewave_gpu_executor) *get =
        (__typeof__(get))load(&gpu_library, "tilewave_gpu_executor", error);
    return get ? get() : NULL;
}

static bool load_module(tw_error *error)
{
    __typeof__(tilewave_open_backend) *get =
        (__typeof__(get))load(&llvm_library, "tilewave_open_backend", error);
    module.backend = get ? get(error) : NULL;
    return module.backend;
}

static void load_or_warn(void)
{
    if (!load_module(&module.error))
        fprintf(stderr, "tilewave: shaders will only be interpreted, which is slower: %s\n",
                module.error.text);
}

const jit_backend *jit_open_backend(tw_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_or_warn);
    if (!module.backend)
        *error = module.error;
    return module.backend;
}

/* jit/module/exit.c cannot reach into a shared LLVM. */
const bool jit_backend_survives_exit = HAS_PRIVATE_LLVM;
