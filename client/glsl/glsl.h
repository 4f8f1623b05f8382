/* The GLSL front end: compiles a user's shader to SPIR-V, whether it was written for Vulkan, OpenGL, WebGL
 * or Shadertoy. It takes HLSL and SPIR-V too. It needs no Vulkan device. */
#pragma once

#include "base/array.h"
#include "base/os/path.h"
#include "client/glsl/bindings.h"
#include "client/glsl/setting.h"

enum {
    GLSL_MAX_SIZE = 2 << 20, /* bytes of source, before and after includes and macros are expanded */
    GLSL_MAX_INCLUDE_DEPTH = 64,
    GLSL_MAX_INCLUDES = 10000,
    GLSL_MAX_NESTING = 1000 /* of brackets */
};

typedef struct glsl_spirv {
    const uint32_t *words;
    size_t word_count;
    bool expects_zeros; /* where it has OpUndef, as a shader from the web does */
} glsl_spirv;

typedef enum glsl_stage {
    /* .vert, .tesc, .tese, .geom and .comp (also before .glsl, .hlsl and .spv) give those stages; any other
     * is a fragment shader. */
    GLSL_STAGE_BY_NAME,
    GLSL_VERTEX,
    GLSL_TESS_CONTROL,
    GLSL_TESS_EVALUATION,
    GLSL_GEOMETRY,
    GLSL_FRAGMENT,
    GLSL_COMPUTE
} glsl_stage;

/* It decides what becomes of a uniform outside a block that has no setting and is not a standard input. */
typedef enum glsl_purpose {
    GLSL_FOR_COMPILER,  /* it stays unknown, in a block of its own */
    GLSL_FOR_PICTURE,   /* it is its initialiser, or zero; and each sampler is a channel */
    GLSL_FOR_SCENE_FILE /* it is in a block if it is `given` or has no initialiser; samplers need no binding
                         */
} glsl_purpose;

typedef enum glsl_sampler_kind {
    GLSL_SAMPLER_2D,
    GLSL_SAMPLER_CUBE,
    GLSL_SAMPLER_3D
} glsl_sampler_kind;

typedef struct glsl_source {
    const char *path; /* messages name it, and includes start at its folder */
    const char *text; /* as text_decode gives it; NULL to read the file */
} glsl_source;

typedef struct glsl_request {
    glsl_source shader;
    glsl_source common; /* if it has a path, it goes before any shader that is not written for Vulkan */
    glsl_stage stage;
    glsl_purpose purpose;
    path_boundary boundary;        /* around includes; without an anchor, it is the shader's own folder */
    const glsl_settings *settings; /* or NULL */
    glsl_setting_use *use;         /* is added to; or NULL */
    const char *given;             /* names with spaces between them, or NULL */
    const char *macro;             /* is defined besides those of the settings; or NULL */
    /* What iChannel0 to iChannel3 are. Unless they are `known`, each is a sampler2D if the shader's use of it
     * allows that, and these only decide between a cube map and a volume. */
    glsl_sampler_kind channel_kinds[BINDING_CHANNEL_COUNT];
    bool knows_channel_kinds;
    bool draws_cube_face; /* it has mainCubemap in place of mainImage */
    /* These two apply to a shader that is written for OpenGL. */
    bool converts_depth;    /* gl_Position.z is brought from -w..w to Vulkan's 0..w */
    bool flips_point_coord; /* the target is bottom up, yet gl_PointCoord is to start at a point's top */
} glsl_request;

typedef ARRAY(const char *) glsl_strings;

typedef struct glsl_result {
    glsl_spirv spirv;
    bool states_locations; /* of its inputs */
    bool is_for_opengl;    /* or WebGL: it expects their conventions rather than Vulkan's */
    glsl_strings files;    /* all that it read or looked for, even after a failure */
    glsl_strings warnings;
    glsl_strings webgl_errors; /* each `file:line: message`, where the settings ask */
} glsl_result;

/* Compiles a shader into the arena, unoptimized, with OpLine instructions that name the user's files and
 * lines. It may be written for Vulkan, OpenGL, WebGL or Shadertoy. The error has a line for each fault, as
 * `file:line: message`. */
bool glsl_compile(arena *a, const glsl_request *request, glsl_result *result, tw_error *error);
/* The same for a file with no options. */
bool glsl_compile_file(arena *a, const char *path, glsl_spirv *spirv, tw_error *error);

/* VS Code's Shader Toy extension writes a relative path as file://NAME. */
static inline const char *glsl_without_file_scheme(const char *name)
{
    return name + (strncmp(name, "file://", strlen("file://")) == 0 ? strlen("file://") : 0);
}

/* Whether the file can be read and names neither main nor mainImage, so that it is only a part of others. */
bool glsl_is_library(const char *path);

/* Whether the file is valid SPIR-V with a fragment shader. */
bool glsl_holds_fragment_shader(const char *path);

/* One instruction to a line. NULL if the module is malformed. */
char *glsl_disassemble(arena *a, const glsl_spirv *spirv);

/* For a shader in a language or a dialect that is not taken, sets an error that names it and says what to do.
 * It is to be asked once the file has been refused. `text` may be NULL, to read the file. */
bool glsl_explain_foreign(glsl_source source, tw_error *error);

/* The textures that a shader reads, by their index in a material. */
typedef struct glsl_textures {
    uint32_t used; /* a bit for each */
    glsl_sampler_kind kinds[BINDING_TEXTURE_COUNT];
} glsl_textures;

/* Checks that a fragment shader needs no more than a full-screen pass supplies: the standard inputs, the
 * channels, the frame before, glslViewer's buffers, and a vec2 at location 0. */
bool glsl_check_full_screen(const glsl_spirv *spirv, const char *path, glsl_textures *textures,
                            tw_error *error);
