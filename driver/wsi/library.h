/* Loading a window system's library on first use, so that the driver also runs on a machine that lacks it. */
#pragma once

#include "base/os/library.h"

/* Defines `table`, a struct with a pointer for each symbol of LIST, and the function load_`table`, which
 * fills it from `file` and sets its `is_loaded`. */
#define DRIVER_LIBRARY(table, file, LIST)                       \
    static struct {                                             \
        LIST(LIBRARY_MEMBER)                                    \
        bool is_loaded;                                         \
    } table;                                                    \
    static void load_##table(void)                              \
    {                                                           \
        (table).is_loaded = LIBRARY_LOAD(&(table), LIST, file); \
    }
