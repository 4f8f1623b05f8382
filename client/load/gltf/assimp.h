/* The calls into assimp, which is loaded when it is first needed. They belong in a process of their own: they
 * free nothing, and a damaged file can crash them. */
#pragma once

#include <limits.h>

#include "base/os/path.h"

enum {
    ASSIMP_MAX_SIDE_FILES = 16
};

/* It holds no pointer, so that it can be sent to another process. */
typedef struct assimp_report {
    size_t size; /* of the glTF; 0 on failure */
    tw_error error;
    struct {
        char path[PATH_MAX];
        bool was_read;
    } side_files[ASSIMP_MAX_SIDE_FILES]; /* the first that the model names, such as its .mtl */
    size_t side_file_count;
} assimp_report;

/* The model as binary glTF, or NULL. It reads only what the boundary lets through. `report` starts zeroed. */
const void *assimp_export(const char *path, const path_boundary *boundary, bool heeds_up_axis,
                          assimp_report *report);
