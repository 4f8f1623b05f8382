/* The images of `tilewave run`, from and to picture files. */
#pragma once

#include "cli/compiler/run/run.h"
#include "raster/raster.h"

typedef struct run_image {
    raster_view view;
    picture_depth depth; /* that holds its texels */
} run_image;

/* Makes the image of a binding, in the format that the shader declares. One with no --image starts as zeros,
 * with a texel for each invocation of the dispatch. */
bool run_create_image(arena *a, raster_device *device, const run_job *job, const ir_module *module,
                      uint32_t binding, run_image *image, tw_error *error);
raster_descriptor run_describe_image(const run_image *image);
bool run_write_image(arena *a, raster_device *device, const run_image *image, const char *path,
                     tw_error *error);
