/* Runs one small experiment, a probe, on a Vulkan device. `question` selects an expression in
 * client/shaders/probe.frag, and the device evaluates it for each column's arguments. */
#pragma once

#include "client/render/device.h"
#include "client/scene/scene.h"
#include "client/shaders/probe.h"

/* The questions that have shaders of their own. */
enum {
    PROBE_SUBGROUP_SIZE = -1,
    PROBE_SHARED_MEMORY = -2,
};

typedef struct probe {
    int question;
    scene_format target; /* that PROBE_WRITTEN writes to */
    float arguments[PROBE_COLUMNS][4];
    float answers[PROBE_COLUMNS];
} probe;

/* Fills in the answers. For PROBE_COVERAGE, a column's first argument is how far to the right of its pixel's
 * centre a polygon starts, in pixels, and the answer is 1 if that still covers the pixel. */
bool probe_run(device *d, probe *p, tw_error *error);

/* The subgroup size that the device reports, or 0 before Vulkan 1.1, and whether PROBE_SUBGROUP_SIZE can run.
 */
uint32_t probe_reported_subgroup_size(const device *d, bool *can_run);
bool probe_reports_strict_lines(const device *d);
