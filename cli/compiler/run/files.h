/* The part of `tilewave run` that needs no compiler: the files of its buffers, and running PTX. The
 * client-only build has this alone. */
#pragma once

#include "base/os/overwrite.h"
#include "cli/options/options.h"
#include "ir/eval/interp_dispatch.h"

typedef struct run_file {
    uint32_t binding;
    const char *path;
} run_file;

typedef struct run_file_list {
    run_file items[OPTIONS_MAX_REPEATS];
    size_t count;
} run_file_list;

typedef struct run_files {
    const char *shader;
    uint32_t groups[3]; /* zeros for one */
    const char *push;
    run_file_list buffers, images, outputs;
    run_file_list printed; /* each has a type in place of a path */
} run_files;

extern const option run_file_option_table[];  /* --groups, --buffer, --push, --out and --print */
extern const option run_image_option_table[]; /* --image */

/* The list's file for the binding, or NULL. */
const char *run_find_file(const run_file_list *list, uint32_t binding);
/* Whether the binding has an --image, or only an --out that names a picture. */
bool run_is_image(const run_files *files, uint32_t binding);

/* Reads the buffers into the arena, and checks that each output can come of them and replaces no input. */
bool run_read_files(arena *a, const run_files *files, overwrite_check *overwrites, ir_dispatch *dispatch,
                    tw_error *error);
/* Writes the outputs that are buffers, and prints those of --print. */
bool run_write_files(const run_files *files, const ir_dispatch *dispatch, tw_error *error);

/* For any target but the CPU. */
bool run_check_no_images(const run_files *files, tw_error *error);

/* Runs a shader that is PTX, and returns the exit status. */
int run_ptx(const run_files *files);
/* The whole subcommand, for a build with no compiler. */
int run_ptx_command(int argc, char **argv);
