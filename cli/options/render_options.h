/* The options of every command that renders. */
#pragma once

#include "cli/options/device_options.h"
#include "cli/options/scene_options.h"
#include "cli/options/source_options.h"
#include "client/setup/render_settings.h"

enum {
    RENDER_DEFAULT_WIDTH = 1280,
    RENDER_DEFAULT_HEIGHT = 720
};

extern const option render_option_table[];

/* The entries of command_line.groups that read them. */
/* clang-format off */
#define RENDER_OPTION_GROUPS(options)                           \
    {render_option_table, options},                             \
    {source_option_table, &(options)->player.scene.settings},   \
    {input_option_table, &(options)->player.scene.input},       \
    {staging_option_table, &(options)->player.scene.staging},   \
    {device_option_table, &(options)->driver}
/* clang-format on */

render_settings render_settings_default(uint32_t width, uint32_t height);
