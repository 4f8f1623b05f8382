/* The top level of a scene file: a model, or passes. */
#include "client/load/gltf/gltf.h"
#include "client/load/scenefile/reader.h"

#define SCENE_KEYS SCENEFILE_FRAME_KEYS SCENEFILE_TEST_KEYS "alpha camera model origin common passes "

/* The glTF reader takes its file from the scene's path. */
static void read_model(doc_value model, scene *s)
{
    scene_options options = *scenefile_of(model)->options;
    scenefile_read_staging(doc_root(model.reader), &options);
    options.picture.alpha |= s->readout.keeps_alpha;
    const char *own_path = s->path;
    s->path = arena_strdup(&s->memory, scenefile_path(model));
    bool ok = gltf_read(s, &options, model.reader->error);
    s->path = own_path;
    if (!ok)
        doc_pass_on_error(model);
}

static void read_scene(doc_reader *file)
{
    scene *s = file->scene;
    doc_read_text(file);
    doc_value root = doc_root(file);
    scenefile_check_top(root, "scene files",
                        json_object_get(root.json, "model")
                            ? SCENE_KEYS SCENEFILE_STAGING_KEYS SCENEFILE_PASS_KEYS
                            : SCENE_KEYS SCENEFILE_PASS_KEYS);
    scenefile_read_test_settings(&s->memory, root, &s->test_settings);
    s->readout.keeps_alpha = doc_flag(doc_member(root, "alpha"));

    doc_value model = doc_member(root, "model"), common = doc_member(root, "common");
    if (model.json) {
        scenefile_refuse_keys(root, "origin common passes " SCENEFILE_PASS_KEYS, "model");
        read_model(model, s);
    } else {
        s->bottom_up = scenefile_choice(doc_member(root, "origin"), "top-left bottom-left", 1);
        scenefile_of(root)->common = common.json ? scenefile_path(common) : NULL;
        scenefile_read_passes(root);
    }
    scenefile_read_camera(doc_member(root, "camera"));
}

bool scenefile_read(scene *s, const scene_options *options, tw_error *error)
{
    scenefile_reader r = {.file = {.scene = s, .error = error}, .options = options};
    bool ok = doc_run(&r.file, read_scene);
    scene_free(&r.model);
    return ok;
}
