/* A shader's accesses to buffers and shared memory, as plain memory ops that stay in range. The rasterizer's
 * kernels and the GPU targets both build them with these. */
#pragma once

#include "ir/builder.h"

/* A bound buffer: an i64 address, and an i32 size below 2^31. */
typedef struct ir_span {
    ir_instr *address, *size;
} ir_span;

/* The address of as many zeros as the largest load takes, in a new table. */
ir_instr *ir_add_zeros(ir_builder *b);

/* The flags of the `load` that stands for a `load_buffer` or `load_image`. In a shader that writes no memory,
 * nothing changes but what is volatile. */
unsigned ir_bounded_load_flags(const ir_instr *load, bool shader_writes);
/* What stands for a `load_buffer`. */
ir_instr *ir_bounded_load(ir_builder *b, const ir_instr *load, ir_span buffer, ir_instr *zeros,
                          bool shader_writes);
/* What stands for a `store_buffer`, or for an `atomic_buffer`, whose value it returns. Where the bool
 * `allowed` is false, the write is dropped as one out of range is. `allowed` may be NULL. */
ir_instr *ir_bounded_write(ir_builder *b, const ir_instr *write, ir_span buffer, ir_instr *allowed);

/* What stands for a `store` or an `atomic` that is dropped, likewise, where `allowed` is false. */
ir_instr *ir_write_if(ir_builder *b, const ir_instr *write, ir_instr *allowed);

/* The offset of an access to push constants or shared memory, brought inside their `size` bytes. */
ir_instr *ir_bounded_offset(ir_builder *b, const ir_instr *access, uint32_t size);
/* The `atomic` that stands for an `atomic_buffer` or an `atomic_shared`, at an offset that is in range. */
ir_instr *ir_bounded_atomic(ir_builder *b, const ir_instr *atomic, ir_instr *address, ir_instr *offset,
                            ir_scope scope);
/* The element that a `resource` names, brought inside its array. */
ir_instr *ir_bounded_element(ir_builder *b, const ir_instr *resource);
