/* The commands that explain a frame: `trace`, `cost`, `render --show`, and the page that goes with them. The
 * arenas must have `on_failure`. */
#pragma once

#include "client/explain/cost.h"
#include "client/explain/trace.h"
#include "golden/check/check.h"
#include "golden/suite.h"

typedef struct explain_place {
    uint32_t at[3];
    bool is_set;
} explain_place;

typedef struct explain_settings {
    explain_place traced;
    const char *against; /* a profile, or NULL */
    string_list opened;  /* see trace_print */
    const char *heat;    /* where the heat map goes, or NULL */
    const char *report;  /* the folder of the page, or NULL */
    bool json;
    check_settings check;
    const findings *findings; /* of the scene, for the page; NULL if they are yet to be found */
} explain_settings;

/* Each of these two draws a scene, prints its results, and returns the exit status. */
int explain_trace_scene(arena *a, const char *path, const render_settings *options,
                        const explain_settings *settings);
int explain_cost_scene(arena *a, const char *path, const render_settings *options,
                       const explain_settings *settings);
/* Draws a scene as often as it takes to fill the page. Without a pixel to trace, it takes the first
 * finding's, or the dearest. */
bool explain_write_scene_page(arena *a, const char *path, const render_settings *options,
                              const explain_settings *settings, tw_error *error);

/* Fail if an output would replace a file that a scene reads. */
bool explain_check_all_outputs(arena *a, const golden_names *paths, const render_settings *options,
                               const explain_settings *settings, tw_error *error);
bool explain_check_outputs(arena *a, const char *path, const render_settings *options,
                           const explain_settings *settings, tw_error *error);

/* Prints all that a program or a compute shader has been observed for, and writes the heat map and the page.
 */
bool explain_present(observation *o, const char *title, const explain_settings *settings, tw_error *error);

/* check.c: checks the scenes among the operands, which may be folders, and returns the exit status. */
int explain_check_scenes(arena *a, char **operands, const render_settings *options,
                         const explain_settings *settings);

/* show.c */

typedef struct explain_shown {
    observe_request request; /* its line is 0 if nothing is to be shown */
    double range[2];
    bool has_range;
} explain_shown;

/* Reads FILE:LINE[:NAME]. */
bool explain_read_shown(const char *text, explain_shown *shown, tw_error *error);
/* Writes the value as a picture, and says on standard error what its colours mean. */
bool explain_show(arena *a, const char *path, const render_settings *options, const explain_shown *shown,
                  const char *output, tw_error *error);

/* page.c */

/* Any of the pointers but the title and `sources` may be NULL. */
typedef struct explain_page {
    const char *title;
    observation *sources;
    const picture *picture, *heat;
    const cost_report *cost;
    const findings *findings;
    const trace *trace;
} explain_page;

bool explain_write_page(const explain_page *page, const char *folder, tw_error *error);
