/* Reading the options that rendering commands share. */
#include "cli/render_options.h"

enum {
    MAX_SIDE = 16384
};

static bool read_size(const char *value, void *field, tw_error *error)
{
    frame_size *size = field;
    if (!option_scan_unsigned(&value, &size->width) || (*value != 'x' && *value != 'X'))
        return error_set(error, "expected WIDTHxHEIGHT, such as 1920x1080");
    value++;
    if (!option_scan_unsigned(&value, &size->height) || *value)
        return error_set(error, "expected WIDTHxHEIGHT, such as 1920x1080");
    return (MIN(size->width, size->height) >= 1 && MAX(size->width, size->height) <= MAX_SIDE) ||
           error_set(error, "each side must be from 1 to %d", MAX_SIDE);
}

static bool read_samples(const char *value, void *field, tw_error *error)
{
    uint32_t *samples = field;
    return (option_read_count(value, field, error) && (*samples == 1 || *samples == 4)) ||
           error_set(error, "expected 1 or 4");
}

static bool read_channel(const char *value, void *field, tw_error *error)
{
    const char **channels = field;
    uint32_t channel;
    if (!option_scan_unsigned(&value, &channel) || channel >= BINDING_CHANNEL_COUNT || *value != '=')
        return error_set(error, "expected N=FILE, with N from 0 to %d", BINDING_CHANNEL_COUNT - 1);
    return option_read_text(value + 1, &channels[channel], error);
}

const option render_option_table[] = {
    {"size", 0, "WxH", read_size, offsetof(render_options, stage.size), "the size in pixels"},
    {"time", 0, "SECONDS", option_read_number, offsetof(render_options, time),
     "the scene's time (default: 0)"},
    {"samples", 0, "1|4", read_samples, offsetof(render_options, stage.samples),
     "samples a pixel (default: 1)"},
    {"channel", 0, "N=FILE", read_channel, offsetof(render_options, stage.scene.channels),
     "a PNG, a JPEG or builtin:NAME for iChannelN"},
    {"device", 0, "DEVICE", option_read_text, offsetof(render_options, device),
     "tilewave (default), gpu, a driver's .json, or part of a name"},
    {0},
};

render_options render_options_default(uint32_t width, uint32_t height)
{
    return (render_options){.stage = {.size = {width, height}, .samples = 1}, .device = "tilewave"};
}
