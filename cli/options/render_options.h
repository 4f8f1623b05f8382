/* The options of every command that renders. */
#pragma once

#include "cli/options/device_options.h"
#include "client/setup/render_settings.h"

enum {
    RENDER_DEFAULT_WIDTH = 1280,
    RENDER_DEFAULT_HEIGHT = 720
};

extern const option render_option_table[];

/* The two entries of command_line.groups that read them. */
#define RENDER_OPTION_GROUPS(options)           \
    {render_option_table, options},             \
    {                                           \
        device_option_table, &(options)->driver \
    }

render_settings render_settings_default(uint32_t width, uint32_t height);
