/* Runs a reader under setjmp, so that it need not check any allocation. Afterwards it checks that the
 * scene's pictures are within the limit, and that every option was used. */
#include "client/load/common/reader.h"

#include "base/picture/picture.h"
#include "client/scene/limits.h"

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

/* A picture that is too large on its own is left to the decoder, whose message names it. */
static bool check_pictures(const scene *s, tw_error *error)
{
    uint64_t pixels = 0;
    array_foreach (image, &s->images)
        pixels += MIN(picture_measure((*image)->encoded, (*image)->encoded_size), PICTURE_MAX_PIXELS);
    return pixels <= SCENE_MAX_MEGAPIXELS * UINT64_C(1000000) ||
           error_set(error, "%s: its pictures have more than the limit of %d million pixels", s->path,
                     SCENE_MAX_MEGAPIXELS);
}

static bool read_or_catch(scene *s, scene_reader *read, const char *path, const scene_options *options,
                          tw_error *error)
{
    jmp_buf out_of_memory;
    s->memory.on_failure = s->bulk.on_failure = &out_of_memory;
    if (setjmp(out_of_memory))
        return error_set(error, "%s: out of memory", path);
    s->path = arena_strdup(&s->memory, path);
    s->boundary = options->boundary;
    if (!s->boundary.anchor)
        s->boundary.anchor = s->path;
    return read(s, options, error) && check_pictures(s, error) && check_use(s, *options, error) &&
           glsl_settings_check_use(&options->settings, &s->settings, path, error);
}

bool scene_run_reader(scene *s, scene_reader *read, const char *path, const scene_options *options,
                      tw_error *error)
{
    *s = (scene){0};
    bool ok = read_or_catch(s, read, path, options, error);
    s->memory.on_failure = s->bulk.on_failure = NULL;
    return ok;
}
