/* A shader's assembly, read back for its author: which source line each instruction comes from, and how many
 * registers are live there. The arenas must have `on_failure`. */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "cli/compiler/compile/units.h"
#include "jit/gpu/gpu.h"

typedef enum listing_dialect {
    LISTING_AMD,
    LISTING_PTX,
    LISTING_X86,
    LISTING_AARCH64,
} listing_dialect;

/* One line of the assembly. */
typedef struct listing_line {
    const char *text;
    const char *instruction; /* without its indentation and its comment; NULL if the line is no instruction */
    ir_source_location source;
    unsigned live_registers; /* vector registers, before it or after it; 32-bit ones on a GPU */
} listing_line;

typedef struct listing {
    const ir_module *module;
    const compiler_unit *unit;
    listing_dialect dialect;
    ARRAY(listing_line) lines;
} listing;

/* `gpu` is NULL for the CPU. */
listing listing_read(const ir_module *module, const compiler_unit *unit, const gpu_target *gpu,
                     const char *assembly);

/* The assembly, with each source line as a comment above its instructions. */
void listing_print(const listing *l, FILE *out);

/* A row for each source line, as text, or as JSON objects that are added to `list` if that is not NULL. */
void listing_print_lines(const listing *l, FILE *out, json_t *list);

/* The statistics of the CPU's code. */
gpu_statistics listing_measure(const listing *l);

/* live_registers.c */
void listing_find_live_registers(listing *l);
bool listing_is_branch(const listing *l, const char *instruction);
