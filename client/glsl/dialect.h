/* Shaders as people write them for Shadertoy, WebGL and OpenGL, turned into GLSL for Vulkan. */
#pragma once

#include "base/hash.h"
#include "client/glsl/token.h"
#include "client/glsl/unit.h"

/* What a look through a shader's tokens found. */
typedef struct dialect {
    const char *text;
    const char *main;            /* where it is declared; NULL if it is not */
    const char *main_image;      /* where mainImage, or mainCubemap, is first named; NULL if it never is */
    bool defines_main_image;     /* as a macro */
    bool calls_main_image_first; /* before any declaration, which the site supplies */
    bool declares_resources;     /* with a binding or as push constants */
    bool has_loose_uniforms, has_old_qualifiers, uses_frag_color; /* none is valid for Vulkan */
    bool has_opengl_habits; /* gl_VertexID, a uniform without a binding, or a varying without a location */
    bool uses_vertex_index; /* or gl_InstanceIndex, which only Vulkan has */
    bool uses_inputs;
    glsl_sampler_kind declared_kinds[BINDING_CHANNEL_COUNT]; /* where it declares a channel again */
    bool states_input_locations;
    hash_map
        own_names; /* what the author declares, though GLSL 4.60 or the renderer has a use for the word */
    bool has_own_functions;

    bool overloads_functions; /* set by the caller, to leave the names of the author's functions alone */
    bool unfolds_constants;   /* and to make global constants into variables, unless they are integers */
} dialect;

/* The text, which must outlive the result, may be as it was written or preprocessed. */
dialect dialect_detect(glsl_unit *u, const char *text);
/* Whether the shader is GLSL for Vulkan as it stands. `source` is its text as written. */
bool dialect_is_vulkan(const glsl_unit *u, const dialect *d, const char *source);

/* "mainImage" or "mainCubemap". */
const char *dialect_entry_name(const glsl_unit *u);

/* Whether one that is not expects OpenGL's conventions. */
bool dialect_is_opengl(const dialect *d, const char *source);

/* Whether its #version is one of OpenGL ES. */
bool dialect_is_es(const char *source);

/* Writes a preprocessed shader as GLSL 4.60 for Vulkan. Every line keeps its file and number. It fails on a
 * setting that does not suit its uniform. */
bool dialect_translate(glsl_unit *u, const dialect *d, text_buffer *out);
/* Writes a `main` that calls mainImage, to follow the shader. */
void dialect_write_main(glsl_unit *u, const dialect *d, text_buffer *out);

/* `file:line` of a character in the text. */
const char *dialect_location(glsl_unit *u, const char *text, const char *at);

/* The rest is between dialect.c, translate.c and uniform.c. */

typedef struct translator {
    glsl_unit *unit;
    const dialect *dialect;
    text_buffer *out;
    hash_map replacements; /* of words */
    unsigned block_count, sampler_count;
} translator;

/* What a word in `own_names` is. */
typedef enum dialect_role {
    DIALECT_NOT_OWN,
    DIALECT_VARIABLE,
    DIALECT_FUNCTION
} dialect_role;

dialect_role dialect_own_role(const dialect *d, glsl_token word);

/* Writes the text from `start` to `end`, with its words replaced. */
void translate_words(translator *t, const char *start, const char *end);

/* A scalar, vector or matrix type. */
typedef struct value_type {
    char scalar; /* b, i, u, f or d; 0 for any other type */
    unsigned components;
    bool is_matrix;
} value_type;

value_type dialect_value_type(glsl_token word);
/* The names that Shadertoy once had for some of its inputs. A NULL `old_name` ends the list. */
typedef struct dialect_old_input {
    const char *old_name, *name;
} dialect_old_input;
extern const dialect_old_input dialect_old_inputs[];
/* Today's name for such an input. Any other word is returned as it is. */
glsl_token dialect_current_name(glsl_token name);

/* The type of a standard input, such as vec3 for iResolution, or NULL. */
const char *dialect_input_type(glsl_token name);

/* `[layout(...)] uniform [precision] type name[...] = value, ...;`, or the same with `in` or `varying`. */
typedef struct declaration {
    glsl_token first, storage, precision, type, name; /* `name` is the first; `precision` may be empty */
    const char *end;
} declaration;

/* Whether such a declaration, which is not a block, starts at the token. */
bool uniform_parse(const glsl_unit *u, glsl_token first, declaration *out);
/* Whether the renderer has a value for a variable of that name. */
bool uniform_is_supplied(const glsl_unit *u, glsl_token name);
bool uniform_is_opaque(const declaration *decl);
/* Writes what stands for the declaration, on as many lines. */
bool uniform_translate(translator *t, const declaration *decl);
