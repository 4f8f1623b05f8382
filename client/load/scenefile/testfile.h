/* The files that tell `tilewave test` what to do: a suite's defaults, a program's test, and the test settings
 * of a scene file. Nothing is compiled or run to read them. */
#pragma once

#include "client/scene/scene.h"

#define TESTFILE_SUITE_NAME "tilewave-suite.json"
#define TESTFILE_PROGRAM_EXTENSION ".program.json"

typedef struct testfile {
    scene_test_settings settings;

    /* Only a program's file sets these. It has either frames or outputs, or both. */
    ARRAY(char *) command; /* ends with NULL */
    ARRAY(uint32_t) frames;
    ARRAY(const char *) outputs;
    double timeout; /* in seconds */
    bool sends_opengl, is_stopped;
} testfile;

/* Reads any of the three, by its name, over the settings that `file` has. The arena must have `on_failure`.
 */
bool testfile_read(arena *a, const char *path, testfile *file, tw_error *error);
