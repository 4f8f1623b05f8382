/* Picks the reader for a file, and catches its running out of memory. */
#include "client/load/load.h"

#include "base/os/file.h"
#include "base/picture/picture.h"
#include "client/load/gltf/gltf.h"
#include "client/load/scenefile/scenefile.h"
#include "client/load/shadertoy.h"
#include "client/scene/limits.h"
#include "demo/workloads/workloads.h"

/* The first match counts. */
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
    if (strncmp(path, WORKLOAD_PREFIX, strlen(WORKLOAD_PREFIX)) == 0)
        return workload_read;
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

const char *scene_take_channel(scene *s, const scene_options *options, uint32_t channel)
{
    s->channels_taken |= 1u << channel;
    return options->channels[channel];
}

void scene_clear_taken_options(const scene *s, scene_options *options)
{
    for (uint32_t i = 0; i < BINDING_CHANNEL_COUNT; i++) {
        if (s->channels_taken >> i & 1)
            options->channels[i] = NULL;
    }
    if (s->rig)
        options->camera = options->animation = NULL;
}

bool scene_check_options(const scene_options *left, const char *subject, tw_error *error)
{
    for (uint32_t i = 0; i < BINDING_CHANNEL_COUNT; i++) {
        if (left->channels[i])
            return error_set(error,
                             "%s: --channel %u=%s: no shader here takes iChannel%u from the command line",
                             subject, i, left->channels[i], i);
    }
    const char *noun = left->camera ? "camera" : "animation", *choice = left->camera ?: left->animation;
    return !choice ||
           error_set(error, "%s: --%s %s: only a model has %ss to choose from", subject, noun, choice, noun);
}

static bool check_use(const scene *s, scene_options left, tw_error *error)
{
    scene_clear_taken_options(s, &left);
    return left.may_go_unused || scene_check_options(&left, s->path, error);
}

/* One that is too large by itself is left to its decoder, whose message names it. */
static bool check_pictures(const scene *s, tw_error *error)
{
    uint64_t pixels = 0;
    array_foreach (image, &s->images)
        pixels += MIN(picture_measure((*image)->encoded, (*image)->encoded_size), PICTURE_MAX_PIXELS);
    return pixels <= SCENE_MAX_MEGAPIXELS * UINT64_C(1000000) ||
           error_set(error, "%s: its pictures have more than the limit of %d million pixels", s->path,
                     SCENE_MAX_MEGAPIXELS);
}

static bool read_guarded(scene *s, const char *path, const scene_options *options, tw_error *error)
{
    jmp_buf out_of_memory;
    s->memory.on_failure = s->bulk.on_failure = &out_of_memory;
    if (setjmp(out_of_memory))
        return error_set(error, "%s: out of memory", path);
    s->path = arena_strdup(&s->memory, path);
    s->fence = options->fence;
    if (!s->fence.anchor)
        s->fence.anchor = s->path;
    return find_reader(path)(s, options, error) && check_pictures(s, error) &&
           check_use(s, *options, error) &&
           glsl_settings_check_use(&options->settings, &s->settings, path, error);
}

bool scene_load(scene *s, const char *path, const scene_options *options, tw_error *error)
{
    *s = (scene){0};
    if (!scene_is_scene_file(path))
        return error_set(error,
                         "%s: unsupported kind of file; a scene is a fragment shader (.frag, .glsl), a "
                         "model (" GLTF_EXTENSIONS
                         "), a scene file (.scene.json) or a Shadertoy export (.json)",
                         path);
    bool ok = read_guarded(s, path, options, error);
    s->memory.on_failure = s->bulk.on_failure = NULL;
    return ok;
}
