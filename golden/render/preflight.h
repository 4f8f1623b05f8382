/* What a command with many scenes settles before it draws any of them. */
#pragma once

#include "cli/render_options.h"
#include "golden/suite.h"

/* Refuses a --channel, --camera or --animation that none of the scenes takes. Otherwise it lets each scene
 * pass over those that are meant for others. */
bool survey_options(const golden_names *paths, scene_options *options, tw_error *error);

/* Declares the scenes as inputs, with the files that the options name. */
bool survey_guard_named(file_guard *g, const golden_names *paths, const render_options *options,
                        tw_error *error);

/* Loads each scene, to declare all that it reads. That takes time, and is needed only by a command which
 * replaces files as it goes: one scene's picture could be the next one's texture. */
bool survey_guard_parts(file_guard *g, const golden_names *paths, const scene_options *options,
                        tw_error *error);
