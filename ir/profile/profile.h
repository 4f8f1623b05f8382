/* A profile: the choices that Vulkan leaves to a GPU and its driver. docs/profiles.md has the file format.
 * Its library is tw_profile, which needs nothing else of the IR, so that a plain client can link it. */
#pragma once

#include <limits.h>
#include <stdio.h>

#include "base/config.h"
#include "base/error.h"

enum {
    /* Goes up when a release changes the bits that a shader gives under `portable`, which it may do only to
     * correct a wrong result. */
    IR_ARITHMETIC_VERSION = 2,
    IR_PROFILE_FORMAT_VERSION = 2,
};

/* What an unwritten float holds under a profile with garbage. It is not a NaN, which would swamp every
 * result. It is also small, so that a loop that counts from it still ends soon. */
#define IR_GARBAGE 3.7

/* The values of the traits that are not numbers. */
/* clang-format off */
enum { IR_DENORMALS_KEPT, IR_DENORMALS_FLUSHED };
enum { IR_MULTIPLY_ADD_FUSED, IR_MULTIPLY_ADD_UNFUSED };
enum { IR_MEDIUMP_FP32, IR_MEDIUMP_FP16 };
enum { IR_MEDIUMP_INT32, IR_MEDIUMP_INT16 };
enum { IR_DERIVATIVES_FINE, IR_DERIVATIVES_COARSE };
enum { IR_ANGLES_ACCURATE, IR_ANGLES_TURNS, IR_ANGLES_FRACT, IR_ANGLES_CENTRED, IR_ANGLES_TABLE,
       IR_ANGLES_QUADRANTS, IR_ANGLES_TRUNCATED };
enum { IR_CORRECTLY_ROUNDED, IR_BY_RECIPROCAL };
enum { IR_TIES_TO_EVEN, IR_TIES_AWAY, IR_TIES_UP };
enum { IR_POW_MAGNITUDE, IR_POW_ONE, IR_POW_ZERO, IR_POW_NAN };
enum { IR_TANH_ONE, IR_TANH_NAN };
enum { IR_BY_ZERO_ALL_ONES, IR_BY_ZERO_ZERO, IR_BY_ZERO_DIVIDEND, IR_BY_ZERO_NEXT };
enum { IR_UNINITIALISED_ZERO, IR_UNINITIALISED_VARIABLES, IR_UNINITIALISED_GARBAGE };
enum { IR_DISCARD_HELPS, IR_DISCARD_ENDS };
enum { IR_MIPMAP_FLOAT = 24 };
enum { IR_WEIGHTS_EXACT, IR_WEIGHTS_ROUNDED };
enum { IR_LOD_LONGER, IR_LOD_OCTAGON, IR_LOD_ELLIPSE };
enum { IR_COLOR_NEAREST, IR_COLOR_TRUNCATED, IR_COLOR_VIA_FP16 };
enum { IR_LINES_LOOSE, IR_LINES_STRICT };
/* clang-format on */

typedef enum ir_profile_trait {
#define TRAIT(id, key, portable, summary, ...) IR_PROFILE_##id,
#include "ir/profile/profile.def"
    IR_PROFILE_TRAIT_COUNT
} ir_profile_trait;

typedef struct ir_profile_choice {
    uint8_t value;
    const char *word;   /* as a file spells it: "fp16". NULL ends a list */
    const char *phrase; /* as a sentence names it: "mediump as fp16" */
} ir_profile_choice;

typedef struct ir_profile_trait_info {
    const char *key, *summary;
    const ir_profile_choice *choices;
} ir_profile_trait_info;

extern const ir_profile_trait_info ir_profile_traits[IR_PROFILE_TRAIT_COUNT];

/* Where a trait's value came from. */
typedef enum ir_evidence {
    IR_ASSUMED,
    IR_FROM_SOURCE, /* read in a driver's source code or its published properties */
    IR_MEASURED,
    IR_EVIDENCE_COUNT
} ir_evidence;

extern const char *const ir_evidence_words[IR_EVIDENCE_COUNT];

/* It holds no pointers, so assignment copies it. */
typedef struct ir_profile {
    union {
        struct {
#define TRAIT(id, key, portable, summary, ...) uint8_t key;
#include "ir/profile/profile.def"
        };
        uint8_t values[IR_PROFILE_TRAIT_COUNT];
    };
    char name[64], description[512];
    ir_evidence evidence[IR_PROFILE_TRAIT_COUNT];
    char notes[IR_PROFILE_TRAIT_COUNT][256];
    char
        device_report[PATH_MAX]; /* the absolute path of the file that limits what the driver offers, or "" */
} ir_profile;

/* The name and values of `portable`, without its notes. The IR's ops are defined by these values. */
extern const ir_profile ir_portable_profile;

/* The choice that the profile makes. */
const ir_profile_choice *ir_profile_get(const ir_profile *profile, ir_profile_trait trait);

/* NULL past the last. The first is `portable`. */
const char *ir_profile_builtin_name(size_t index);

/* Reads the profile that a user has spelled: a built-in's name, that followed by changes such as
 * `mali,mediump=fp32,subgroup_size=8`, or the path of a file. NULL and "" mean `portable`. Any of them may
 * have `,device=REPORT.json` too. */
bool ir_profile_load(const char *spelling, ir_profile *profile, tw_error *error);
/* The same for TILEWAVE_PROFILE, which the message names. */
bool ir_profile_from_config(const tw_config *config, ir_profile *profile, tw_error *error);
/* An option's value, or where that is NULL the environment's. */
bool ir_profile_choose(const char *spelling, ir_profile *profile, tw_error *error);
/* Reads a file's text, which ends with a NUL. Messages start with `path` and the line. */
bool ir_profile_parse(const char *text, const char *path, ir_profile *profile, tw_error *error);

typedef struct ir_profile_spelling {
    char text[2048 + PATH_MAX];
} ir_profile_spelling;

/* Takes the `device=` part out of a spelling. `report` gets its path as it was spelled, or "". */
ir_profile_spelling ir_profile_split_report(const char *spelling, char report[PATH_MAX]);

/* The shortest spelling that ir_profile_load turns into these values: a built-in's name, with any changes. */
ir_profile_spelling ir_profile_spell(const ir_profile *profile);
/* The same, with the device report too. */
ir_profile_spelling ir_profile_spell_whole(const ir_profile *profile);

/* Writes the profile as a file that needs no base. False if memory runs out. */
bool ir_profile_write(const ir_profile *profile, FILE *out);
/* The same to a file, as file_write does. */
bool ir_profile_save(const ir_profile *profile, const char *path, tw_error *error);
