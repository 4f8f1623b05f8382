/* Chooses a scene's reader: the caller's generator if the path has its prefix, and otherwise by the file's
 * extension. A new format needs a reader and a row in the table below. */
#include "client/load/load.h"

#include "base/os/file.h"
#include "client/load/fragment/fragment.h"
#include "client/load/gltf/convert.h"
#include "client/load/gltf/gltf.h"
#include "client/load/scenefile/scenefile.h"
#include "client/load/shadertoy.h"

/* The first match counts. A NULL reader marks a file that is no scene. */
static const struct kind {
    const char *extension;
    scene_reader *read;
    bool must_be_named;
} kinds[] = {
    {".vert.glsl", NULL, false},
    {".comp.glsl", NULL, false},
    {".vert.spv", NULL, false},
    {".comp.spv", NULL, false},
    {".vert.hlsl", NULL, false},
    {".comp.hlsl", NULL, false},
    {".frag", scene_read_shader, false},
    {".glsl", scene_read_shader, false},
    {".fs", scene_read_shader, true},
    {".fsh", scene_read_shader, true},
    {".hlsl", scene_read_shader, true},
    {".spv", scene_read_shader, true},
    {SCENEFILE_EXTENSION, scenefile_read, false},
    {".json", shadertoy_read, false},
};

static struct kind find_kind(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (file_has_extension(path, kinds[i].extension))
            return kinds[i];
    }
    return (struct kind){.read = gltf_is_model(path) ? gltf_read : NULL,
                         .must_be_named = gltf_is_convertible(path)};
}

bool scene_is_scene_file(const char *path)
{
    return find_kind(path).read != NULL;
}

bool scene_must_be_named(const char *path)
{
    return find_kind(path).must_be_named;
}

bool scene_load(scene *s, const char *path, const scene_options *options, tw_error *error)
{
    const scene_generator *generator = options->generator;
    bool is_generated = generator && strncmp(path, generator->prefix, strlen(generator->prefix)) == 0;
    scene_reader *read = is_generated ? generator->read : find_kind(path).read;
    if (read)
        return scene_run_reader(s, read, path, options, error);
    *s = (scene){0};
    if (glsl_explain_foreign((glsl_source){.path = path}, error))
        return false;
    return error_set(
        error,
        "%s: unsupported kind of file; a scene is a fragment shader (.frag, .glsl, .hlsl, .spv), a "
        "model (" GLTF_EXTENSIONS "), a scene file (.scene.json) or a Shadertoy export (.json)",
        path);
}
