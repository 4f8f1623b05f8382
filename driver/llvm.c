/* Loads the JIT's back end from the library beside the driver's own, when a kernel first needs LLVM. Without
 * it the driver still gives the same results, from the wide interpreter. */
#include <dlfcn.h>
#include <libgen.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "jit/module/module.h"

static struct {
    char path[PATH_MAX];
    struct stat at_start;
    const jit_backend *backend;
    tw_error error;
} module;

/* It runs when the driver is loaded, before the program can change its working directory. */
__attribute__((constructor)) static void find_module(void)
{
    Dl_info driver;
    char path[PATH_MAX];
    if (dladdr(&module, &driver) && realpath(driver.dli_fname, path))
        snprintf(module.path, sizeof module.path, "%s/" JIT_MODULE_FILE, dirname(path));
    stat(module.path, &module.at_start);
}

/* An upgrade under a running program brings a library that does not fit the driver in memory. */
static bool is_replaced(void)
{
    struct stat now;
    return stat(module.path, &now) == 0 &&
           (now.st_ino != module.at_start.st_ino || now.st_mtime != module.at_start.st_mtime);
}

static bool load_module(tw_error *error)
{
    if (is_replaced())
        return error_set(error, JIT_MODULE_FILE " has changed since the program started");
    void *library = dlopen(*module.path ? module.path : JIT_MODULE_FILE, RTLD_NOW | RTLD_LOCAL);
    __typeof__(tilewave_open_backend) *get =
        library ? (__typeof__(get))dlsym(library, "tilewave_open_backend") : NULL;
    if (!get)
        return error_set(error, "%s", dlerror());
    module.backend = get(error);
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
