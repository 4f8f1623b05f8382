/* Test discovery: decides which files in a folder are scenes. The arenas here must have `on_failure`: see
 * process_run_with_arena. */
#pragma once

#include "golden/suite.h"

/* What is in and below a folder. Each list is sorted, and relative to the folder. */
typedef struct scene_listing {
    const char *folder;
    /* A file without a golden is left out if it is only a part: one that a scene file names, or a .glsl with
     * no main function. */
    golden_names scenes;
    /* The scenes that scene_must_be_named leaves out, since they have no golden. */
    golden_names unlisted_models;
    golden_names programs; /* the .program.json files */
    golden_names goldens;  /* with those whose scenes are gone */
} scene_listing;

/* Lists a folder, or one scene as if it were alone in its folder, for `tilewave test`. It says on
 * standard error how to add each unlisted model. Finding no scene, program or golden is an error. */
bool scenes_list(arena *a, const char *path, scene_listing *listing, tw_error *error);

/* The paths of the scenes among a command's operands, which may be folders. */
bool scenes_of_operands(arena *a, char **operands, golden_names *paths, tw_error *error);

/* A golden's name without its suffix, which is the name of its test. */
const char *scenes_name_of_golden(arena *a, const char *golden);
/* The scene or program that a file is a golden of, as in `a.frag` for `a.frag@mali.golden.png`. NULL for any
 * other file. */
const char *scenes_owner_of_golden(arena *a, const char *file);

bool scenes_is_folder(const char *path);
/* An empty `folder` is the current one. */
const char *scenes_join(arena *a, const char *folder, const char *name);
golden_names scenes_join_all(arena *a, const char *folder, const golden_names *names);
