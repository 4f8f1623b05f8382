/* The command line of `tilewave test`. golden/run/test.c does the work. */
#include "cli/commands.h"
#include "cli/options/output_options.h"
#include "cli/options/render_options.h"
#include "golden/run/test.h"

static bool read_shard(const char *value, void *field, tw_error *error)
{
    return golden_parse_shard(value, field, error);
}

static const option test_options[] = {
    {"update", 0, NULL, option_read_flag, offsetof(golden_test_settings, update),
     "write the goldens that are missing or do not pass"},
    {"prune", 0, NULL, option_read_flag, offsetof(golden_test_settings, prune),
     "delete the goldens whose scenes are gone"},
    {"programs", 0, NULL, option_read_flag, offsetof(golden_test_settings, runs_programs),
     "run the commands of the .program.json files; only for a folder that you trust"},
    {"accept", 0, "DIR", option_read_text, offsetof(golden_test_settings, accepted),
     "make goldens of the pictures that a failed run's --report DIR has saved"},
    {"filter", 0, "PATTERN", option_read_list, offsetof(golden_test_settings, filters),
     "only names that hold or match it; may be repeated"},
    {"shard", 0, "I/N", read_shard, offsetof(golden_test_settings, selection),
     "only the Ith of N equal parts, counting from 1"},
    {"list", 0, NULL, option_read_flag, offsetof(golden_test_settings, list),
     "print the tests' names, and render nothing"},
    {0},
};

int cmd_test(int argc, char **argv)
{
    golden_test_settings settings = {
        .options = render_settings_default(RENDER_DEFAULT_WIDTH, RENDER_DEFAULT_HEIGHT)};
    command_line line = {
        .usage = "DIR|FILE [OPTION]...",
        .about =
            "Renders FILE, or every scene in and below DIR, and compares it with SCENE" GOLDEN_SUFFIX "\n"
            "beside it. The match must be exact, unless a scene file states a tolerance. A golden's size,\n"
            "time, samples, pass, alpha and bit depth hold, unless an option or the scene file sets them.\n"
            "With --bit-depth 32, the golden is SCENE" GOLDEN_FLOAT_SUFFIX ".",
        .examples = "  tilewave test scenes --update\n"
                    "  tilewave test scenes --shard 2/4 --junit results.xml --report report\n",
        .groups = {{test_options, &settings},
                   {output_option_table, &settings.outputs},
                   {picture_option_table, &settings.options.player},
                   RENDER_OPTION_GROUPS(&settings.options)},
        .operand = "DIR or FILE",
        .min_operands = 1,
        .max_operands = 1};
    if (!options_parse(&line, argc, argv))
        return line.status;
    const char *other = settings.list ? options_find_other(&line, "list filter shard programs") : NULL;
    if (other)
        return options_usage_error(&line, "--%s has no effect with --list", other);
    other = settings.accepted ? options_find_other(&line, "accept filter json bit-depth") : NULL;
    if (other)
        return options_usage_error(&line, "--%s has no effect with --accept", other);
    settings.operand = line.operands[0];
    return golden_test(&settings);
}
