/* The top level of a scene file: its version, and how it is to be rendered and tested. */
#include <math.h>

#include "client/load/gltf/gltf.h"
#include "client/load/scenefile/reader.h"

#define SCENE_KEYS "version size time samples alpha tolerance ignore camera model origin common passes "

static void check_version(doc_value root)
{
    doc_value version = doc_member(root, "version");
    if (!version.json)
        doc_fail(root, "'version' is missing; start the file with \"version\": %d", SCENEFILE_VERSION);
    if (doc_unsigned(version, 0) != SCENEFILE_VERSION)
        doc_fail(version, "this Tilewave reads version %d of scene files, not %u", SCENEFILE_VERSION,
                 doc_unsigned(version, 0));
}

static void read_tolerance(doc_value tolerance, scene_test_settings *test_settings)
{
    if (tolerance.json && !json_is_object(tolerance.json))
        doc_fail(tolerance, "expected an object, such as {\"levels\": 2, \"pixels\": 10}");
    scenefile_check_keys(tolerance, "levels pixels");
    test_settings->tolerated_levels = doc_unsigned(doc_member(tolerance, "levels"), 0);
    test_settings->tolerated_pixels = doc_unsigned(doc_member(tolerance, "pixels"), 0);
    if (test_settings->tolerated_levels >= UINT8_MAX)
        doc_fail(doc_member(tolerance, "levels"), "every picture would pass; expected less than 255");
}

static void read_ignored(doc_value list, scene *s)
{
    for (size_t i = 0; i < doc_length(list); i++) {
        doc_value box = doc_item(list, i);
        if (json_array_size(box.json) != 4)
            doc_fail(box, "expected [X, Y, WIDTH, HEIGHT], in pixels from the top left");
        scene_region region = {doc_unsigned(doc_item(box, 0), 0), doc_unsigned(doc_item(box, 1), 0),
                               doc_unsigned(doc_item(box, 2), 0), doc_unsigned(doc_item(box, 3), 0)};
        array_push(&s->memory, &s->test_settings.ignored, region);
    }
}

static void read_test_settings(doc_value root, scene *s)
{
    scene_test_settings *test_settings = &s->test_settings;
    doc_value samples = doc_member(root, "samples"), time = doc_member(root, "time");
    scenefile_size(doc_member(root, "size"), &test_settings->width, &test_settings->height);
    test_settings->time = doc_number(time, 0);
    test_settings->has_time = time.json;
    if (!isfinite((float)test_settings->time))
        doc_fail(time, "expected a number that fits a float");
    test_settings->samples = doc_unsigned(samples, 0);
    if (samples.json && test_settings->samples != 1 && test_settings->samples != 4)
        doc_fail(samples, "expected 1 or 4");
    read_tolerance(doc_member(root, "tolerance"), test_settings);
    read_ignored(doc_member(root, "ignore"), s);
}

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
    /* A newer file's keys are not mistakes, but a misspelt `version` is. */
    if (doc_member(root, "version").json)
        check_version(root);
    scenefile_check_keys(root, doc_member(root, "model").json
                                   ? SCENE_KEYS SCENEFILE_STAGING_KEYS SCENEFILE_PASS_KEYS
                                   : SCENE_KEYS SCENEFILE_PASS_KEYS);
    check_version(root);
    read_test_settings(root, s);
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
