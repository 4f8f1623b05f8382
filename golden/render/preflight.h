/* The checks that a command with many scenes makes before it draws any of them. */
#pragma once

#include "client/setup/render_settings.h"
#include "golden/suite.h"

/* Fails on an option such as --channel or --camera that none of the scenes uses. Otherwise it changes
 * `options` so that a scene may ignore those that are meant for other scenes. */
bool preflight_check_options(const golden_names *paths, scene_options *options, tw_error *error);

/* Declares the scenes as inputs, with the files that the options name. */
bool preflight_declare_named(overwrite_check *check, const golden_names *paths,
                             const render_settings *options, tw_error *error);

/* Loads each scene, to declare all that it reads. That takes time, and is needed only by a command which
 * replaces files as it goes: one scene's picture could be the next one's texture. */
bool preflight_declare_parts(overwrite_check *check, const golden_names *paths, const scene_options *options,
                             tw_error *error);
