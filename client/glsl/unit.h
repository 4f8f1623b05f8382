/* The state of one shader's compilation, which the steps of glsl_compile share. */
#pragma once

#include "base/digest.h"
#include "base/hash.h"
#include "base/text.h"
#include "client/glsl/glsl.h"

typedef struct glsl_unit {
    arena scratch; /* it has an `on_failure`, so nothing checks an allocation */
    const glsl_request *request;
    path_boundary boundary;
    glsl_stage stage;
    bool has_es_precision;  /* by default */
    bool is_vulkan;         /* its text is compiled as it stands */
    const char *hlsl_entry; /* the function to compile, if it is HLSL */
    bool uses_subgroups;
    bool draws_buffers; /* it tests glslViewer's BUFFER_N macros */
    glsl_sampler_kind channel_kinds[BINDING_CHANNEL_COUNT];
    digest included; /* of the files that glsl_preprocess read last */
    glsl_setting_use *use;
    glsl_result result; /* in `scratch` */
    tw_error *error;
    bool error_has_line;
    unsigned error_count; /* in glslang's last log */
    bool error_is_final;  /* no other translation would mend the error */
} glsl_unit;

/* source.c: the text before the preprocessor sees it. */

/* The text, with no blank at its end, so that an error there has a line that exists; only a directive keeps
 * its newline. NULL on failure. */
char *glsl_read_source(glsl_unit *u, glsl_source source);
/* Appends the text, line for line, less what would stop it from being read as GLSL 4.60. */
void glsl_write_source(glsl_unit *u, const char *text, text_buffer *out);
/* The path as a #line directive can hold it. */
const char *glsl_line_name(arena *a, const char *path);

/* macro_calls.c */

/* The text, rewritten so that glslang takes the macro calls that only WebGL allows. NULL if it has none. */
const char *glsl_mend_macro_calls(glsl_unit *u, const char *text);

/* binary.c and hlsl.c: each sets the result's SPIR-V, with one entry point, called main. */

bool glsl_read_binary(glsl_unit *u);
bool glsl_compile_hlsl(glsl_unit *u, const char *text);
/* Keeps only the first entry point of the unit's stage in the result, under the name main. */
bool glsl_choose_entry_point(glsl_unit *u);

/* webgl.c */

/* Adds to the result's `webgl_errors`. `translated` is from dialect_translate, and has compiled.
 * `has_made_globals` says that the translation has turned uniforms or constants into global variables. */
void glsl_list_webgl_errors(glsl_unit *u, const char *translated, bool has_made_globals);

/* log.c */

/* Sets the unit's error from glslang's log, which it overwrites. */
void glsl_report_log(glsl_unit *u, char *log);

/* include.c */

typedef struct glsl_includer {
    glsl_unit *unit;
    glsl_strings opened; /* each file once */
    const char *chain[GLSL_MAX_INCLUDE_DEPTH + 1];
    hash_map files; /* by path */
    size_t count, size;
    bool failed;
} glsl_includer;

/* What `#include "name"` stands for at that depth, where the shader's own directives have depth 1 and are in
 * the file at `from`. Its text is
 * NULL on failure, and the unit has the error. */
glsl_source glsl_include(glsl_includer *in, const char *name, const char *from, size_t depth);

/* glslang.c */

/* The text with its includes, conditions and macros worked out, and #line directives that keep each token's
 * place. NULL on failure. */
char *glsl_preprocess(glsl_unit *u, const char *text);
/* Sets the result's SPIR-V. `expanded` is what glsl_preprocess last made of the text, or the same pointer if
 * the text has no includes or macros. */
bool glsl_generate(glsl_unit *u, const char *text, const char *expanded);
