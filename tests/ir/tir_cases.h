/* The `run` and `params` lines of a `.tir` file, as waves for kernel.h. */
#pragma once

#include "tests/ir/kernel.h"

enum {
    TIR_SLOTS = 8 * IR_MAX_COMPONENTS /* the components of the inputs, or of the outputs */
};

typedef struct tir_case {
    unsigned line;
    uint64_t inputs[TIR_SLOTS], outputs[TIR_SLOTS];
    bool expected[TIR_SLOTS];
} tir_case;

/* The cases that share their parameters. */
typedef struct tir_group {
    uint64_t params[KERNEL_MAX_UNIFORMS];
    bool is_memory[KERNEL_MAX_UNIFORMS];
    ARRAY(tir_case) cases;
} tir_group;

/* Everything lives in the module's arena. */
typedef struct tir_cases {
    arena *arena;
    ir_type input_types[TIR_SLOTS], output_types[TIR_SLOTS], param_types[KERNEL_MAX_UNIFORMS];
    ARRAY(tir_group) groups;
    size_t count;
} tir_cases;

typedef struct tir_waves {
    ARRAY(kernel_io) io;
} tir_waves;

/* Learns the types of the module's inputs, outputs and parameters. */
bool tir_cases_begin(tir_cases *cases, const ir_module *module, tw_error *error);
/* These take the words after the directive's name, ending with NULL. */
bool tir_cases_add_params(tir_cases *cases, char *const *words, tw_error *error);
bool tir_cases_add_run(tir_cases *cases, char *const *words, unsigned line, tw_error *error);

/* A copy of the module that loads its inputs and stores its outputs where the waves have them. */
ir_module *tir_make_kernel(const ir_module *module);
/* Enough waves of that width to run every case. */
tir_waves tir_make_waves(const tir_cases *cases, unsigned width);
/* Interprets a kernel and checks the outputs that the cases expect. */
bool tir_check_expected(const tir_cases *cases, const ir_module *kernel, tw_error *error);
