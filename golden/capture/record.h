/* Records a capture, for `tilewave capture`: one device's pictures of some scenes, to be compared on
 * another machine. */
#pragma once

#include "client/setup/render_settings.h"

typedef struct capture_settings {
    const char *folder;
    char **operands; /* scenes and folders of scenes, followed by NULL */
    render_settings options;
} capture_settings;

/* Prints the results, and returns the exit status. */
int capture_record(const capture_settings *settings);
