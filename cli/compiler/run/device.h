/* `tilewave run --device`. */
#pragma once

#include "cli/compiler/run/images.h"

/* Runs the job on its Vulkan device, in place. `images` has an entry for each of the program's bindings. */
bool run_on_device(arena *a, const run_job *job, const raster_program *program, const run_image *images,
                   tw_error *error);
