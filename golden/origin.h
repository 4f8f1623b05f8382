/* A picture's provenance: the version, device, profile and settings that made it. These facts are kept in
 * the text chunks of its PNG or the attributes of its EXR, and help to explain a later mismatch. */
#pragma once

#include "base/picture/picture.h"

/* The version of that record. A reader takes the keys that it knows from a newer one. */
#define GOLDEN_ORIGIN_FORMAT "1"

typedef enum golden_fact {
    GOLDEN_SOFTWARE,
    GOLDEN_DEVICE,
    GOLDEN_PROFILE,
    GOLDEN_ARITHMETIC,
    GOLDEN_SIZE,
    GOLDEN_TIME,
    GOLDEN_SAMPLES,
    /* A picture may lack those from here on. */
    GOLDEN_SOURCE,
    GOLDEN_PASS,
    GOLDEN_ALPHA,
    GOLDEN_BIT_DEPTH,
    GOLDEN_FACT_COUNT
} golden_fact;

typedef struct golden_origin {
    const char *device;
    const char *profile; /* NULL for another driver */
    double time;
    unsigned samples;
    const char *source;  /* a hash of the scene's files, or NULL to leave that out */
    unsigned arithmetic; /* the version of Tilewave's arithmetic; 0 for another driver */
    const char *pass;    /* NULL for the last */
    bool keeps_alpha;
} golden_origin;

/* Sets the picture's texts, which live in the arena. False if that fails. */
bool golden_record_origin(arena *a, picture *p, const golden_origin *origin);

/* One recorded fact, or NULL. */
const char *golden_origin_fact(const picture *p, golden_fact fact);

/* Appends to a failure's message each way in which the two pictures were made differently, such as
 * "; this golden came from another profile: mali, not portable". `noun` names the first picture.
 * Facts before `first` are expected to differ. */
void golden_explain_origins(tw_error *message, const char *noun, const picture *stored, const picture *fresh,
                            golden_fact first);
