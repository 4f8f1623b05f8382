/* Images that a shader reads and writes a texel at a time: storage images, storage texel buffers and input
 * attachments. */
#pragma once

#include "raster/kernel/idioms.h"
#include "raster/resource/format.h"

typedef struct raster_storage {
    const raster_format *format;
    ir_instr *view;      /* the address of a raster_view, whose first level is used */
    ir_instr *may_write; /* a bool, or NULL for true */
    bool is_read_only;   /* nothing changes the image while the kernel runs */
} raster_storage;

/* Emits the replacement for a `load_image`, `store_image` or `atomic_image`. Returns its value, or NULL if it
 * has none. */
ir_instr *raster_build_storage_op(ir_builder *b, const raster_storage *image, const ir_instr *instr);
