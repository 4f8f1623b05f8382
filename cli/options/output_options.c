/* The table of --report, --junit and --json. */
#include "cli/options/output_options.h"

const option output_option_table[] = {
    {"report", 0, "DIR", option_read_text, offsetof(golden_outputs, report),
     "write DIR/index.html, with the pictures"},
    {"junit", 0, "FILE", option_read_text, offsetof(golden_outputs, junit), "write JUnit XML"},
    {"json", 0, NULL, option_read_flag, offsetof(golden_outputs, json), "print the results as JSON"},
    {0},
};
