/* Reading a SPIR-V module into the IR. */
#pragma once

#include "base/error.h"
#include "ir/ir.h"

typedef struct ir_specialization {
    uint32_t id;
    uint64_t bits;
} ir_specialization;

typedef struct ir_binding {
    uint32_t set, binding;
} ir_binding;

typedef struct ir_spirv_source {
    const uint32_t *words;
    size_t word_count;
    const char *entry_name; /* NULL for the first entry point, whatever its stage */
    ir_stage stage;
    const ir_specialization *specializations;
    size_t specialization_count;
    const ir_binding *partial_bindings; /* those whose resources are IR_PARTIAL */
    size_t partial_binding_count;
    const ir_profile *profile;            /* becomes the module's; NULL for `portable` */
    bool views_are_devices;               /* ViewIndex reads as DeviceIndex */
    bool wants_annotations;               /* for the sanitizer; see ir/annotation.h */
    struct ir_observations *observations; /* says which to emit, and gets their sites; or NULL */
    const char *debug_name;               /* that the program has given the shader, or NULL */
    /* If this is set and the module has no source lines, each instruction's source location is its line in a
     * disassembly of this name. */
    const char *listing;
} ir_spirv_source;

/* Whether the module imports the instruction set of debugPrintfEXT. It may be malformed. */
bool ir_spirv_prints(const ir_spirv_source *source);

/* NULL, with the reason, for a module that is malformed or needs something that the IR lacks. Call it in
 * ir_try.
 *
 * The entry function loads its inputs, calls the shader's own main, and then stores its outputs. So
 * `store_output` and `store_builtin` come last in its root block, and every lane reaches them. In a geometry
 * shader they come before each `emit_vertex` instead. */
ir_module *ir_read_spirv(arena *a, arena *scratch, const ir_spirv_source *source, tw_error *error);
