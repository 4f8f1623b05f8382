/* The entry point of `tilewave`. It looks the subcommand up in a table, which also supplies the top-level
 * help. */
#include <stdio.h>

#include "base/process/process.h"
#include "cli/commands.h"
#include "cli/compiler/run/files.h"
#include "cli/options/options.h"

static const struct {
    const char *name;
    command_main *run;
    const char *summary;
} commands[] = {
    {"render", cmd_render, "draw a scene into a picture, a run of frames or a video"},
#ifndef TILEWAVE_CLIENT_ONLY
    {"view", cmd_view, "play a scene in a window, reloading it on save"},
#endif
    {"bench", cmd_bench, "time scenes, beside other drivers"},
    {"test", cmd_test, "compare the scenes in a folder with their golden images"},
    {"diff", cmd_diff, "measure the difference between two pictures, or two folders"},
    {"compare", cmd_compare, "compare Tilewave's pictures with another device's"},
    {"capture", cmd_capture, "save a device's pictures, to compare on another machine"},
#ifndef TILEWAVE_CLIENT_ONLY
    {"check", cmd_check, "name the lines of a shader that make GPUs disagree"},
    {"trace", cmd_trace, "show why a pixel has its value, line by line"},
    {"cost", cmd_cost, "show what each line and each pixel costs"},
    {"compile", cmd_compiler, "show what the compiler makes of a shader"},
    {"run", cmd_compiler, "run a compute shader on files"},
    {"exec", cmd_exec, "run any Vulkan program on Tilewave"},
#else
    {"run", run_ptx_command, "run PTX that was compiled elsewhere"},
#endif
    {"devices", cmd_devices, "list the devices that can render"},
    {"profiles", cmd_profiles, "list the GPUs that Tilewave can behave as, or measure one"},
    {"survey", cmd_survey,
     "measure a GPU, capture the demo scenes on it, and say how well that predicts them"},
};

static void print_help(FILE *out)
{
    fputs("Usage: tilewave COMMAND [OPTION]...\n\nTilewave is a software GPU.\n\nCommands:\n", out);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(out, "  %-10s %s\n", commands[i].name, commands[i].summary);
    fputs("\n'tilewave COMMAND --help' describes a command; 'tilewave --version' prints the version.\n", out);
}

static int dispatch(int argc, char **argv)
{
    if (argc < 1) {
        print_help(stderr);
        return STATUS_BAD_INPUT;
    }
    if (strcmp(argv[0], "help") == 0 && argc > 1) {
        char help[] = "--help";
        return dispatch(2, (char *[]){argv[1], help, NULL});
    }
    if (strcmp(argv[0], "--help") == 0 || strcmp(argv[0], "-h") == 0 || strcmp(argv[0], "help") == 0) {
        print_help(stdout);
        return STATUS_DONE;
    }
    if (strcmp(argv[0], "--version") == 0) {
        puts("tilewave " TILEWAVE_VERSION);
        return STATUS_DONE;
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(argv[0], commands[i].name) == 0)
            return commands[i].run(argc, argv);
    }
    fprintf(stderr, "tilewave: unknown command '%s' (see 'tilewave --help')\n", argv[0]);
    return STATUS_BAD_INPUT;
}

int main(int argc, char **argv)
{
    /* The program under `exec` inherits our signal dispositions, and must get them as we did. */
    if (argc < 2 || strcmp(argv[1], "exec") != 0)
        process_set_signals();
    return process_finish(dispatch(argc - 1, argv + 1));
}
