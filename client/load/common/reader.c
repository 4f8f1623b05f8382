/* Runs a reader under setjmp, so that it need not check any allocation. Afterwards it checks that the
 * scene's pictures are within the limit, that every option was used, and chooses what is read back. */
#include "client/load/common/reader.h"

#include "client/load/common/readout.h"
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
    if (s->rig) {
        options->camera = options->animation = NULL;
        options->staging = (staging){0};
    } else {
        memset(options->input.mouse, 0, sizeof options->input.mouse);
    }
    if (s->settings.has_source)
        options->settings.macros.count = options->settings.include_folders.count = 0;
    if (scene_reads_keyboard(s))
        memset(options->input.keys_down, 0, sizeof options->input.keys_down);
}

bool scene_check_options(const scene_options *left, const char *subject, tw_error *error)
{
    for (uint32_t i = 0; i < BINDING_CHANNEL_COUNT; i++) {
        if (left->channels[i])
            return error_set(error,
                             "%s: --channel %u=%s: no shader here takes iChannel%u from the command line",
                             subject, i, left->channels[i], i);
    }
    const float *mouse = left->input.mouse;
    if (staging_find_set(&left->staging))
        return error_set(error, "%s: --%s applies only to a model", subject,
                         staging_find_set(&left->staging));
    if (left->settings.macros.count || left->settings.include_folders.count)
        return error_set(error, "%s: -D and -I need a shader in GLSL or HLSL", subject);
    if (mouse[0] != 0 || mouse[1] != 0 || mouse[2] != 0 || mouse[3] != 0)
        return error_set(error, "%s: --mouse applies only to a shader; --orbit turns a model", subject);
    if (memchr(left->input.keys_down, true, sizeof left->input.keys_down))
        return error_set(
            error, "%s: --key: no shader here reads the keyboard; --channel N=builtin:keyboard connects it",
            subject);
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
           readout_choose(s, options, error) &&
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
