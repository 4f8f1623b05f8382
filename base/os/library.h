/* Loads an optional shared library when it is first needed, so that a machine without it can do all else.
 *
 * A caller lists the symbols that it wants, each as X(prefix, name), and gets a struct with a pointer for
 * each:
 *
 *   #define ZIP_SYMBOLS(X) X(zip_, open) X(zip_, close)
 *   LIBRARY_TABLE(ZIP_SYMBOLS) zip;
 *   if (LIBRARY_LOAD(&zip, ZIP_SYMBOLS, "libzip.so.4"))
 *       zip.open(...);
 */
#pragma once

#include "base/util.h"

#define LIBRARY_MEMBER(prefix, name) __typeof__(prefix##name) *(name);
#define LIBRARY_SYMBOL(prefix, name) #prefix #name,

#define LIBRARY_TABLE(LIST)  \
    struct {                 \
        LIST(LIBRARY_MEMBER) \
    }

/* The further arguments are the names that the library may have, best first. */
#define LIBRARY_LOAD(table, LIST, ...)                                                                       \
    library_load((const char *const[]){__VA_ARGS__, NULL}, (const char *const[]){LIST(LIBRARY_SYMBOL) NULL}, \
                 table)

/* Fills the table from the first file that has every symbol, which then stays loaded. NULL ends both lists.
 */
bool library_load(const char *const *files, const char *const *symbols, void *table);
