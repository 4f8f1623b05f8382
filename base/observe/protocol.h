/* How the command asks the driver to observe shaders, and how the driver answers.
 *
 * TILEWAVE_OBSERVE names a folder. The command puts a file `request` there, and every device that is then
 * created, in any process, appends records to the file `log`. Counters and maps change too often for that, so
 * they are files of their own, which the driver maps into memory. Nothing therefore waits for a program to
 * destroy its device.
 *
 * Both ends come from one build, and the folder lasts for one run, so structs are written as they lie in
 * memory.
 */
#pragma once

#include "base/text.h"

#define OBSERVE_REQUEST_FILE "request"
#define OBSERVE_LOG_FILE "log"
#define OBSERVE_FRAME_FILE "frame-%u" /* two uint32_t, width and height, and then RGBA pixels */
#define OBSERVE_LISTING_EXTENSION ".spvasm"

enum {
    OBSERVE_VERSION = 1,
    OBSERVE_MAX_WORDS = 28, /* of a site's values */
    OBSERVE_MAX_TARGETS = 8,
    OBSERVE_MAX_LISTED_FRAMES = 256
};

typedef struct observe_request {
    uint32_t version;
    bool traces_pixel, traces_invocation, counts_work, checks, maps_findings, saves_frames;
    uint32_t traced[3];               /* the pixel, or a compute shader's global invocation ID */
    uint32_t pass_size[2];            /* a pixel is traced only in passes of this size; zeros for any */
    uint64_t first_pass;              /* nothing is observed until so many render passes have ended */
    uint32_t first_frame, last_frame; /* nor outside these, counted in presents */
    uint32_t listed_frames[OBSERVE_MAX_LISTED_FRAMES], listed_count; /* if it has any, only these are saved */
    int32_t nudge;           /* 1 or -1 to round otherwise in the lines below; see ir/spirv/nudge.c */
    uint32_t nudged_keys[2]; /* the first and the last; a key grows with its line's number */
    uint32_t shown_line;     /* whose value is mapped; 0 for none */
    char shown_file[256], shown_name[128];
} observe_request;

/* What a site reports. Its values come in groups, which the comments list. */
typedef enum observe_kind {
    OBSERVE_ASSIGN,   /* an index for each # in the name, and the value */
    OBSERVE_READ,     /* likewise */
    OBSERVE_CALL,     /* none */
    OBSERVE_RETURN,   /* none; it comes after the call, in the caller */
    OBSERVE_LOOP,     /* none */
    OBSERVE_ROUND,    /* none; the loop's body starts */
    OBSERVE_LOOP_END, /* none */
    OBSERVE_SAMPLE,   /* the coordinates, the level, and the result */
    OBSERVE_DISCARD,  /* none */
    OBSERVE_NAN,      /* the operands of an operation that gave one */
    OBSERVE_OUTPUT,   /* the value */
    OBSERVE_PRINT,    /* the arguments; the name is the format */
    OBSERVE_SHOW,     /* as for an assignment */
    OBSERVE_WORK,     /* none; it says what a line costs each time that its counter is reached */
    OBSERVE_TRIPS, /* none; its counter counts a loop's entries, and the next counter the starts of its body
                    */
    OBSERVE_TOTAL, /* an invocation's work */
    OBSERVE_NUDGE, /* none; the name is that of what may round otherwise, and the weight is the line's key */
} observe_kind;

/* A place in a shader that reports. */
typedef struct observe_site {
    observe_kind kind;
    const char *file, *name;
    /* A letter for each component, and a space after each group: f and d are floats of 32 and 64 bits, i and
     * l are signed integers, u and L unsigned ones, and b is a bool. */
    const char *types;
    uint32_t line;
    bool
        is_partial; /* the assignment is to one component, though its name and value are the whole vector's */
    uint32_t counter, weight;      /* when work is counted */
    uint64_t min_trips, max_trips; /* of a loop, by the analysis; UINT64_MAX for no bound */
} observe_site;

typedef ARRAY(observe_site) observe_sites;

typedef struct observe_counter {
    uint64_t lanes, waves; /* that have got there, leaving out helper lanes */
    uint64_t most;         /* trips in one run of a loop */
} observe_counter;

/* A pixel of a map. There is one map for each size of pass. */
typedef union observe_pixel {
    struct {
        uint64_t work, fragments;
    };
    struct {
        float value[4];
        uint32_t pass; /* 1 + the number of the pass that left the value; 0 for none */
        uint32_t components;
    };
} observe_pixel;

typedef enum observe_record_kind {
    OBSERVE_SHADER_RECORD, /* an observe_shader, the name of its files, and its sites */
    OBSERVE_MAP_RECORD,    /* the width and height, and the name of the map's file */
    OBSERVE_EVENT_RECORD,  /* an observe_event, its label, and its steps: each is a site's index and then its
                              values */
    OBSERVE_PASS_RECORD, /* an observe_event with only a pass and `after`: what the pass has left in the pixel
                          */
    OBSERVE_NOTE_RECORD, /* a text that says what could not be observed */
} observe_record_kind;

/* The name of its files, with .spv after it, holds its SPIR-V. With its id after it in hexadecimal, it holds
 * its counters. */
typedef struct observe_shader {
    uint64_t id;
    uint32_t site_count, counter_count, wave_width;
} observe_shader;

typedef enum observe_outcome {
    OBSERVE_WRITTEN,
    OBSERVE_DISCARDED,
    OBSERVE_DEPTH_FAILED,
    OBSERVE_STENCIL_FAILED
} observe_outcome;

/* One primitive at the traced pixel, or the traced invocation of one dispatch. */
typedef struct observe_event {
    uint64_t shader; /* 0 if none ran */
    uint64_t pass;
    uint32_t frame, draw, primitive, layer;
    observe_outcome outcome;
    bool has_depth;
    double depth, stored_depth;
    uint32_t samples; /* a bit for each that it covers, with MSAA; the colours are those of the first */
    uint32_t targets; /* a bit for each that has colours */
    double before[OBSERVE_MAX_TARGETS][4], after[OBSERVE_MAX_TARGETS][4];
    bool is_cut_short; /* it had too many steps */
} observe_event;

/* Whether the function is one that only the command's own `main` calls. */
bool observe_is_shadertoy_entry(const char *function);
/* Whether a site's file is one of the command's own shaders. */
bool observe_is_built_in(const char *file);

/* The words that the values of those types take. */
size_t observe_word_count(const char *types);
/* The value of that type at `*words`, which it advances. */
double observe_take_value(char type, const uint32_t **words);

/* Builds a record, and appends it to the log in one write. A zeroed one is empty. */
typedef struct observe_writer {
    arena memory;
    text_buffer bytes;
    bool has_failed;
} observe_writer;

void observe_put(observe_writer *w, const void *data, size_t size);
void observe_put_text(observe_writer *w, const char *text);
void observe_put_sites(observe_writer *w, const observe_sites *sites);
/* Frees the writer too. */
bool observe_append(observe_writer *w, observe_record_kind kind, const char *folder, tw_error *error);

/* Bytes that are being read. Reading past their end gives zeros. */
typedef struct observe_reader {
    const char *at, *end;
} observe_reader;

/* False at the end of the log, or where a program has died in the middle of a record. */
bool observe_next_record(observe_reader *log, observe_record_kind *kind, observe_reader *record);
void observe_get(observe_reader *r, void *data, size_t size);
/* The texts of these two point into the bytes. */
const char *observe_get_text(observe_reader *r);
observe_site observe_get_site(observe_reader *r);
