/* Reading any kind of scene file. */
#pragma once

#include "client/scene/scene.h"

/* As a camera, the one that frames the model; as an animation, the pose at rest. */
#define SCENE_CHOOSE_NONE "none"

typedef struct scene_options {
    const char *channels[BINDING_CHANNEL_COUNT]; /* sources for channel_load; NULL for the default */
    path_fence fence;                            /* without an anchor, it is the scene's own folder */
    glsl_settings settings;
    const char *camera, *animation; /* a model's, by index or name; NULL for the default */
    bool may_go_unused; /* see scene_check_options; the caller answers for it, as when many scenes share them
                         */
} scene_options;

/* Fills in an empty scene from the file at its `path`. */
typedef bool scene_reader(scene *s, const scene_options *options, tw_error *error);

scene_reader scene_read_shader;

/* For a reader that has a place for channel N: the source that the options give it, or NULL. */
const char *scene_take_channel(scene *s, const scene_options *options, uint32_t channel);
/* Clears the channels, camera and animation that the scene has a place for. */
void scene_clear_taken_options(const scene *s, scene_options *options);
/* Refuses any of those that is left over. `subject` is the scene, or the scenes, that did not take it. */
bool scene_check_options(const scene_options *left, const char *subject, tw_error *error);

/* Whether the name is that of a kind of file that scene_load reads. */
bool scene_is_scene_file(const char *path);

/* Reads a scene, chosen by its extension. Whether or not that works, the caller calls scene_free. */
bool scene_load(scene *s, const char *path, const scene_options *options, tw_error *error);
