/* The interface of a scene reader, of which each file format has one, and the options that every reader
 * gets. */
#pragma once

#include "client/load/common/staging.h"
#include "client/scene/scene.h"

/* As a camera, the one that frames the model; as an animation, the pose at rest. */
#define SCENE_CHOOSE_NONE "none"

/* What the user wants of the picture. */
typedef struct scene_picture_options {
    const char *pass; /* NULL for the last */
    picture_depth depth;
    bool alpha;
} scene_picture_options;

typedef struct scene_options {
    const char *channels[BINDING_CHANNEL_COUNT]; /* sources for channel_load; NULL for the default */
    path_boundary boundary;                      /* without an anchor, it is the scene's own folder */
    glsl_settings settings;
    const struct scene_generator *generator; /* or NULL, if every scene is a file */
    const char *camera, *animation;          /* a model's, by index or name; NULL for the default */
    staging staging;
    scene_input input;
    scene_picture_options picture;
    bool may_go_unused; /* the caller runs scene_check_options itself, over many scenes */
} scene_options;

/* Fills in an empty scene from the file at its `path`. */
typedef bool scene_reader(scene *s, const scene_options *options, tw_error *error);

/* Makes scenes in code, for the paths that start with `prefix`, as the benchmark's "workload:fill" does. */
typedef struct scene_generator {
    const char *prefix;
    scene_reader *read;
} scene_generator;

/* A reader calls this for each channel that its scene can take from the command line. It returns the
 * source that the options give for the channel, or NULL. */
const char *scene_take_channel(scene *s, const scene_options *options, uint32_t channel);
/* Removes from `options` the channels, macros and other choices that the scene has used. */
void scene_clear_taken_options(const scene *s, scene_options *options);
/* Fails if such a choice is still in `left`, since it had no effect. `subject` names the
 * scene or scenes in the message. */
bool scene_check_options(const scene_options *left, const char *subject, tw_error *error);

/* Runs a reader on a new scene. It turns running out of memory into an error, and checks the limits and
 * options that apply to every format. Whether or not that works, the caller calls scene_free. */
bool scene_run_reader(scene *s, scene_reader *read, const char *path, const scene_options *options,
                      tw_error *error);
