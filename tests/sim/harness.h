/* Compiles a few lines of LLVM IR into a gfx1100 kernel, and runs it on the simulator. */
#pragma once

#include "base/arena.h"
#include "jit/gpu/sim/rdna.h"
#include "tests/test.h"

enum {
    ITEM_COUNT = 256
};

/* A kernel in which work-item `%id` computes `%r` from `%a`, `%b` and `%c`. It also sees `%in` and `%out`,
 * the addresses of a `kernel_data`'s arrays. A `$` in the body stands for the type of the inputs. */
typedef struct kernel_source {
    const char *body;
    const char *type;        /* of the inputs; NULL for i32 */
    const char *result_type; /* NULL for the same */
    const char *globals;     /* may be NULL */
    const char *attributes;  /* may be NULL */
    const char *processor;   /* NULL for gfx1100 */
    bool wave64;
    bool scalar; /* an item is a workgroup, so that its values are uniform */
} kernel_source;

typedef struct kernel_data {
    uint64_t in[ITEM_COUNT][3];
    uint64_t out[ITEM_COUNT];
} kernel_data;

typedef struct code_object {
    uint8_t *data;
    size_t size;
} code_object;

/* A relocatable object, whose kernel is named "main". */
code_object kernel_compile(arena *memory, const kernel_source *source);
/* Runs every item, with `in` read-only and a step limit of a million. */
bool kernel_try_object(code_object object, bool scalar, kernel_data *data, tw_error *error);
bool kernel_try(const kernel_source *source, kernel_data *data, tw_error *error);
/* The same, but a failure fails the test. */
void kernel_run(const kernel_source *source, kernel_data *data);

/* A body that runs assembly on i64 inputs. They are in v[0:1], v[2:3] and v[4:5], or s[0:1] and so on if
 * `scalar`. Registers 6 and 7 hold the result; they start as 0x1111222233334444. */
kernel_source kernel_from_assembly(arena *memory, const char *assembly, bool scalar, bool wave64);

/* Inputs that favour small numbers and the edges of a type of `bits` bits, and zeros for the outputs. */
void kernel_fill(kernel_data *data, unsigned bits);
