/* compile --emit stats: one shader's figures, or a table of many that says what has changed since a baseline.
 */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "jit/gpu/gpu.h"

/* A new object with the figures. `gpu` is NULL for the CPU. */
json_t *statistics_to_json(const gpu_target *gpu, const gpu_statistics *statistics);

/* Prints such an object. */
void statistics_print(FILE *out, const json_t *object);

/* table.c */

/* Adds "version", "target" and "shaders" to a report. `rows` are such objects with a "shader" each, or with a
 * "shader" and an "error". */
void statistics_make_table(json_t *report, const gpu_target *gpu, json_t *rows);

/* Adds how each shader differs from the table in the file, and the lists of those that were helped and hurt.
 */
bool statistics_compare(json_t *report, const char *baseline, tw_error *error);

void statistics_print_table(FILE *out, const json_t *report);
