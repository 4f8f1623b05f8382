/* Loading a window system's library on first use, so that the driver also runs on a machine that lacks it. */
#pragma once

#include <dlfcn.h>

#include "base/util.h"

/* Defines `table`, a struct with a pointer for each symbol that LIST(X) gives as X(prefix, name), and the
 * function load_`table`, which fills it from `file` and sets its `is_loaded`. */
#define DRIVER_LIBRARY(table, file, LIST)       \
    static struct {                             \
        LIST(DRIVER_LIBRARY_MEMBER)             \
        bool is_loaded;                         \
    } table;                                    \
    static void load_##table(void)              \
    {                                           \
        void *library = dlopen(file, RTLD_NOW); \
        __typeof__(table) *loaded = &(table);   \
        if (!library)                           \
            return;                             \
        loaded->is_loaded = true;               \
        LIST(DRIVER_LIBRARY_SYMBOL)             \
    }

#define DRIVER_LIBRARY_MEMBER(prefix, name) __typeof__(prefix##name) *(name);
#define DRIVER_LIBRARY_SYMBOL(prefix, name)       \
    loaded->name = dlsym(library, #prefix #name); \
    loaded->is_loaded &= loaded->name != NULL;
