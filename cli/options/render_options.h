/* The options of every command that renders. */
#pragma once

#include "cli/driver.h"
#include "client/render/stage.h"

enum {
    RENDER_DEFAULT_WIDTH = 1280,
    RENDER_DEFAULT_HEIGHT = 720
};

typedef struct render_options {
    stage_settings stage;
    const char *device;
    driver_options driver;
} render_options;

extern const option render_option_table[];

/* The two entries of command_line.groups that read them. */
#define RENDER_OPTION_GROUPS(options)           \
    {render_option_table, options},             \
    {                                           \
        driver_option_table, &(options)->driver \
    }

render_options render_options_default(uint32_t width, uint32_t height);
