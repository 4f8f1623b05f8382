/* Compares Tilewave's pictures with those of other devices, or of their captures, for `tilewave compare`. */
#pragma once

#include "base/string_list.h"
#include "client/setup/render_settings.h"
#include "golden/run/run.h"

typedef struct golden_compare_settings {
    string_list against; /* at least one device, or folder that holds a capture */
    char **operands;     /* scenes and folders of scenes, followed by NULL */
    render_settings options;
    golden_outputs outputs;
} golden_compare_settings;

/* Prints the results, and returns the exit status. */
int golden_compare(const golden_compare_settings *settings);
