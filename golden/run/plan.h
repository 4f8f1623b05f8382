/* The tests of a suite. A scene has one for each of its times and profiles, and a program one for each of its
 * pictures and profiles. */
#pragma once

#include "client/load/scenefile/testfile.h"
#include "golden/run/scenes.h"

typedef struct plan_test {
    const char
        *name; /* from the suite's folder, such as `a.frag@mali@1.5s`; its golden's name starts with it */
    const char *file_name, *path; /* of its scene or program */
    const testfile *file;         /* what that file and the suite's file say */
    const char *fault;            /* why they could not be read, or NULL */
    const char *profile;          /* NULL for that of the options */
    const double *time;           /* likewise */
    const uint32_t *frame;        /* of a program, which has either this */
    const char *output;           /* or this */
    bool is_program;
} plan_test;

/* The arena must have `on_failure`. */
typedef struct suite_plan {
    arena *memory;
    scene_listing listing;
    golden_names suite_files;

    ARRAY(plan_test)
    tests; /* the scenes' come first; those of one file, and in it those of one profile, are together */
    golden_names orphans; /* the goldens that no test has */
} suite_plan;

/* `operand` is a folder or one file. */
bool plan_make(arena *a, const char *operand, suite_plan *plan, tw_error *error);
/* Keeps this run's tests and orphans. False if nothing passes the filters. */
bool plan_select(suite_plan *plan, const golden_selection *selection);
