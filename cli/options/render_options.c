/* Parses the options that all rendering subcommands share. The default settings also hand the benchmark's
 * workloads to the loader, which makes "workload:NAME" a scene for every subcommand. */
#include "cli/options/render_options.h"

#include "demo/workloads/workloads.h"

#ifdef TILEWAVE_CLIENT_ONLY
#define DEFAULT_DEVICE "gpu"
#define DEVICE_HELP "gpu (default), a driver's .json, or part of a name"
#else
#define DEFAULT_DEVICE "tilewave"
#define DEVICE_HELP \
    "tilewave (default), profile:NAME, target:gfx1100, gpu, a driver's .json, or part of a name"
#endif

static bool read_size(const char *value, void *field, tw_error *error)
{
    player_settings *settings = field;
    frame_size *size = &settings->size;
    settings->size_is_set = true;
    if (!option_scan_unsigned(&value, &size->width) || (*value != 'x' && *value != 'X'))
        return error_set(error, "expected WIDTHxHEIGHT, such as 1920x1080");
    value++;
    if (!option_scan_unsigned(&value, &size->height) || *value)
        return error_set(error, "expected WIDTHxHEIGHT, such as 1920x1080");
    return (MIN(size->width, size->height) >= 1 && MAX(size->width, size->height) <= SCENE_MAX_SIDE) ||
           error_set(error, "each side must be from 1 to %d", SCENE_MAX_SIDE);
}

static bool read_samples(const char *value, void *field, tw_error *error)
{
    player_settings *settings = field;
    uint32_t *samples = &settings->samples;
    settings->samples_is_set = true;
    return (option_read_count(value, samples, error) && (*samples == 1 || *samples == 4)) ||
           error_set(error, "expected 1 or 4");
}

static bool read_time(const char *value, void *field, tw_error *error)
{
    player_settings *settings = field;
    settings->time_is_set = true;
    return option_read_number(value, &settings->time, error);
}

static bool read_channel(const char *value, void *field, tw_error *error)
{
    const char **channels = field;
    uint32_t channel;
    if (!option_scan_unsigned(&value, &channel) || channel >= BINDING_CHANNEL_COUNT || *value != '=')
        return error_set(error, "expected N=FILE, with N from 0 to %d", BINDING_CHANNEL_COUNT - 1);
    if (channels[channel] && strcmp(channels[channel], value + 1) != 0)
        return error_set(error, "channel %u was given already, as '%s'", channel, channels[channel]);
    return option_read_text(value + 1, &channels[channel], error);
}

const option render_option_table[] = {
    {"size", 0, "WxH", read_size, offsetof(render_settings, player), "the size in pixels"},
    {"time", 0, "SECONDS", read_time, offsetof(render_settings, player), "the scene's time (default: 0)"},
    {"samples", 0, "1|4", read_samples, offsetof(render_settings, player), "samples a pixel (default: 1)"},
    {"channel", 0, "N=FILE", read_channel, offsetof(render_settings, player.scene.channels),
     "a picture file or builtin:NAME for iChannelN"},
    {"set", 0, "NAME=VALUE", option_read_setting, offsetof(render_settings, player.scene.settings),
     OPTION_SET_HELP},
    {"camera", 0, "N|NAME", option_read_text, offsetof(render_settings, player.scene.camera),
     "one of a model's cameras, or none to frame it"},
    {"animation", 0, "N|NAME", option_read_text, offsetof(render_settings, player.scene.animation),
     "one of a model's animations, or none for its rest pose"},
    {"allow-outside", 0, NULL, option_read_flag,
     offsetof(render_settings, player.scene.boundary.allows_outside),
     "let a scene name files outside its folder"},
    {"device", 0, "DEVICE", option_read_text, offsetof(render_settings, device), DEVICE_HELP},
    {0},
};

render_settings render_settings_default(uint32_t width, uint32_t height)
{
    return (render_settings){
        .player = {.size = {width, height}, .samples = 1, .scene.generator = &workload_generator},
        .device = DEFAULT_DEVICE};
}
