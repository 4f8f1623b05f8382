/* The forms in which `compile` prints a shader. */
#pragma once

#include <jansson.h>

#include "cli/compiler/compile/units.h"
#include "jit/gpu/gpu.h"
#include "jit/jit.h"

typedef struct compiler_job {
    ir_profile profile;
    gpu_options gpu; /* its target is NULL for the CPU */
    jit *jit;        /* NULL for a GPU */
    pass_target passes;
    const compiler_unit *unit;
    FILE *out;
    json_t *items; /* gets the results in place of `out`, if it is not NULL */
} compiler_job;

typedef struct compiler_form {
    const char *name;
    /* Takes the module as it was read. Call it in ir_try. */
    bool (*emit)(const compiler_job *job, ir_module *module, tw_error *error);
    bool has_json;
} compiler_form;

/* NULL if there is none of that name. "stats" always needs `items`. */
const compiler_form *compiler_find_form(const char *name);
