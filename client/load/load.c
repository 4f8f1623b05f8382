/* Chooses a scene's reader: the caller's generator if the path has its prefix, and otherwise by the file's
 * extension. A new format needs a reader and a row in the table below. */
#include "client/load/load.h"

#include "base/os/file.h"
#include "client/load/fragment.h"
#include "client/load/gltf/gltf.h"
#include "client/load/scenefile/scenefile.h"
#include "client/load/shadertoy.h"

/* The first match counts. A NULL reader marks a file that is no scene. */
static const struct {
    const char *extension;
    scene_reader *read;
} kinds[] = {
    {".vert.glsl", NULL},
    {".comp.glsl", NULL},
    {".frag", scene_read_shader},
    {".glsl", scene_read_shader},
    {SCENEFILE_EXTENSION, scenefile_read},
    {".json", shadertoy_read},
};

static scene_reader *find_reader(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (file_has_extension(path, kinds[i].extension))
            return kinds[i].read;
    }
    return gltf_is_model(path) ? gltf_read : NULL;
}

bool scene_is_scene_file(const char *path)
{
    return find_reader(path) != NULL;
}

bool scene_load(scene *s, const char *path, const scene_options *options, tw_error *error)
{
    const scene_generator *generator = options->generator;
    bool is_generated = generator && strncmp(path, generator->prefix, strlen(generator->prefix)) == 0;
    scene_reader *read = is_generated ? generator->read : find_reader(path);
    if (read)
        return scene_run_reader(s, read, path, options, error);
    *s = (scene){0};
    return error_set(error,
                     "%s: unsupported kind of file; a scene is a fragment shader (.frag, .glsl), a "
                     "model (" GLTF_EXTENSIONS "), a scene file (.scene.json) or a Shadertoy export (.json)",
                     path);
}
