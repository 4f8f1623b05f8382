/* The back end: all that the CPU JIT does with LLVM. Merely loading LLVM costs more memory than the rest of
 * the driver, so the driver has the back end in a library of its own (jit/module/), and opens it on demand.
 * Any number of threads may call these functions at once. */
#pragma once

#include "base/thread/thread.h"
#include "jit/jit.h"
#include "jit/tiers/isa.h"

enum {
    JIT_CPU_LOCAL_LIMIT = THREAD_STACK_SIZE / 2 /* bytes of local arrays in a wave */
};

/* Loads object files into the process. Memory is writable while an object is linked and executable
 * afterwards, never both. The owner sets the first two fields. */
typedef struct jit_linker {
    pthread_mutex_t lock;
    const watchdog_alarm *alarm; /* the only symbol that objects may refer to */
    void *orc;                   /* NULL until the first object comes */
} jit_linker;

/* One loaded object. */
struct jit_code {
    jit_entry *entry;
    void (*free)(jit_code *code);
    jit_linker *owner;
    void *tracker; /* ORC's */
    uint8_t *memory;
    size_t size, used;
};

typedef struct jit_backend {
    digest identity;    /* of its build, LLVM's, and the CPU model that code is tuned for */
    bool is_identified; /* false if its build has no identity */

    /* Compiles a module that has been through pass_finish, and writes an object file that defines `name`. */
    bool (*compile)(const jit_isa *isa, const ir_module *module, unsigned width, const char *name, FILE *out,
                    tw_error *error);
    bool (*list)(const jit_isa *isa, const ir_module *module, unsigned width, jit_listing listing, FILE *out,
                 tw_error *error);
    /* Loads an object, and finds its function `name`, which no other loaded object may have. NULL on failure.
     */
    jit_code *(*link)(jit_linker *linker, const char *name, const void *object, size_t size, tw_error *error);
    /* Its code must have been freed. */
    void (*free_linker)(jit_linker *linker);
} jit_backend;

/* jit/cpu/backend.c defines these two for a program that links LLVM, and driver/libraries.c for the driver.
 */

/* Starts LLVM at the first call. NULL on failure. */
const jit_backend *jit_open_backend(tw_error *error);
/* Whether a compile may go on while another thread runs the process's exit handlers. */
extern const bool jit_backend_survives_exit;
