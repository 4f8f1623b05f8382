/* The files of demo/scenes and demo/pitfalls, without the goldens and kernels, as the build embeds them. */
#pragma once

typedef struct demo_file {
    const char *name, *start, *end;
} demo_file;

/* It ends with a row that has no name. */
extern const demo_file demo_bundle[];
