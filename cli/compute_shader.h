/* `check`, `trace` and `cost` take a compute shader in place of a scene, and hand it to `tilewave run`. */
#pragma once

#include "cli/options/explain_options.h"

/* The first of a command's words that names a compute shader. NULL if there is none, or if help is asked for.
 */
const char *compute_shader_find(int argc, char **argv);

/* Runs the shader under observation and presents the results. The options in `line` are the command's own,
 * and fill in `settings`; all others go to `run`. Returns the exit status. */
int compute_shader_explain(command_line *line, int argc, char **argv, observe_request request,
                           explain_settings *settings);
