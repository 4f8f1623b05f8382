/* Lowers a shader's accesses to buffers and shared memory into plain memory ops with bounds checks. The
 * rasterizer's kernels and the GPU targets both use these functions. */
#pragma once

#include "ir/builder.h"

/* A bound buffer: an i64 address, and an i32 size below 2^31. */
typedef struct ir_span {
    ir_instr *address, *size;
} ir_span;

/* The address of as many zeros as the largest load takes, in a new table. */
ir_instr *ir_add_zeros(ir_builder *b);

/* The flags of the `load` that replaces a `load_buffer` or `load_image`. In a shader that writes no
 * memory, every load that is not volatile is read-only. */
unsigned ir_bounded_load_flags(const ir_instr *load, bool shader_writes);
/* Emits the replacement for a `load_buffer`. `zeros` comes from ir_add_zeros. */
ir_instr *ir_bounded_load(ir_builder *b, const ir_instr *load, ir_span buffer, ir_instr *zeros,
                          bool shader_writes);
/* Emits the replacement for a `store_buffer`, or for an `atomic_buffer`, whose value it returns. The write
 * is dropped if it is out of range, or where the bool `allowed` is false. `allowed` may be NULL. */
ir_instr *ir_bounded_write(ir_builder *b, const ir_instr *write, ir_span buffer, ir_instr *allowed);

/* Emits a copy of a `store` or an `atomic` that runs only where `allowed` is true. */
ir_instr *ir_write_if(ir_builder *b, const ir_instr *write, ir_instr *allowed);

/* The offset of an access to push constants or shared memory, brought inside their `size` bytes. */
ir_instr *ir_bounded_offset(ir_builder *b, const ir_instr *access, uint32_t size);
/* Emits the `atomic` that replaces an `atomic_buffer` or an `atomic_shared`. The offset must be in range. */
ir_instr *ir_bounded_atomic(ir_builder *b, const ir_instr *atomic, ir_instr *address, ir_instr *offset,
                            ir_scope scope);
/* The element that a `resource` names, brought inside its array. */
ir_instr *ir_bounded_element(ir_builder *b, const ir_instr *resource);
