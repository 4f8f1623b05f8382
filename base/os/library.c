/* dlopen and dlsym, for a whole table of symbols. */
#include "base/os/library.h"

#include <dlfcn.h>

static bool look_up(void *library, const char *const *symbols, char *table)
{
    for (size_t i = 0; symbols[i]; i++) {
        void *address = dlsym(library, symbols[i]);
        if (!address)
            return false;
        memcpy(table + i * sizeof address, &address, sizeof address);
    }
    return true;
}

bool library_load(const char *const *files, const char *const *symbols, void *table)
{
    for (; *files; files++) {
        void *library = dlopen(*files, RTLD_LAZY);
        if (library && look_up(library, symbols, table))
            return true;
    }
    return false;
}
