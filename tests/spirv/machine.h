/* A pipeline just large enough to run one wave of a shader on the interpreter. */
#pragma once

#include "tests/spirv/shader.h"

enum {
    MACHINE_LANES = 32,
    MACHINE_BINDINGS = 8,
    MACHINE_LOCATIONS = 16,
};

typedef struct machine_buffer {
    void *data;
    size_t size;
} machine_buffer;

typedef struct machine_lane {
    uint32_t inputs[MACHINE_LOCATIONS][4], outputs[MACHINE_LOCATIONS][4];
    ir_value builtins[IR_BUILTIN_COUNT]; /* machine_run sets the local index to the lane */
    bool discarded;
} machine_lane;

/* An image op as lane 0 ran it. An image or buffer is the number `binding + element`. */
typedef struct machine_image_op {
    const ir_instr *instr;
    ir_value sources[6];
} machine_image_op;

typedef struct machine {
    machine_buffer buffers[MACHINE_BINDINGS], push;
    machine_lane lanes[MACHINE_LANES];

    ir_interpolation interpolations[MACHINE_LOCATIONS];
    unsigned stored_builtins;  /* a bit for each ir_builtin */
    machine_image_op image_op; /* the last; its result is 1, 2, 3, 4, as floats or integers */
} machine;

#define MACHINE_BUFFER(object) {&(object), sizeof(object)}

void machine_run(machine *m, const ir_module *module);

/* Runs a compute shader whose buffer at binding 0 has an integer for each lane, and checks that it replaces
 * each x with expected(x). `name` is for the message. */
void machine_check_function(const ir_module *module, int (*expected)(int x), const char *name);
