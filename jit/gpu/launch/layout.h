/* What a GPU shader expects from whoever starts it. docs/gpu-targets.md has the whole ABI.
 *
 * This folder needs no LLVM, so a plain client can run code that was compiled elsewhere.
 */
#pragma once

#include <stdio.h>

#include "ir/eval/interp_dispatch.h"

#define GPU_ENTRY_NAME "shader"

enum {
    GPU_MAX_DESCRIPTORS = 512,
    GPU_MAX_PUSH_BYTES = IR_DISPATCH_PUSH_BYTES,
    GPU_MAX_GROUP_SIZE = 1024,
};

typedef struct gpu_descriptor {
    union {
        struct {
            uint64_t address; /* of a buffer, aligned to 16 bytes */
            uint32_t size;    /* below 2^31 */
        };
        uint32_t image[8]; /* on AMD, this and the sampler are the hardware's own descriptors */
        struct {
            uint64_t texture, surface; /* on NVIDIA: a CUtexObject and a CUsurfObject */
        };
    };
    uint32_t sampler[4];
} gpu_descriptor;

/* A shader's one argument is the address of this. */
typedef struct gpu_root {
    uint32_t workgroup_count[3], reserved;
    uint8_t push_constants[GPU_MAX_PUSH_BYTES];
    gpu_descriptor descriptors[]; /* those of each binding in turn */
} gpu_root;

typedef struct gpu_binding {
    uint32_t set, binding, count;
} gpu_binding;

typedef struct gpu_layout {
    uint32_t group_size; /* threads to start for a workgroup, all along x; 0 for a graphics shader */
    uint32_t binding_count;
    gpu_binding bindings[GPU_MAX_DESCRIPTORS]; /* ordered by set, then by binding */
} gpu_layout;

/* Writes the layout as lines that start with `comment`, to head a listing. */
void gpu_layout_print(const gpu_layout *layout, const char *comment, FILE *out);
/* Reads those lines back from a whole listing. */
bool gpu_layout_parse(const char *listing, gpu_layout *layout, tw_error *error);

/* The root for a dispatch, in the arena, with each buffer's host address. NULL if the layout has a binding
 * that the dispatch lacks. */
gpu_root *gpu_root_create(arena *a, const gpu_layout *layout, const ir_dispatch *dispatch, size_t *size,
                          tw_error *error);
