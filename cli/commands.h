/* The subcommands. Each gets the words from its own name onwards, and returns the exit status. */
#pragma once

typedef int command_main(int argc, char **argv);

command_main cmd_bench, cmd_capture, cmd_check, cmd_cost, cmd_trace, cmd_compare, cmd_diff, cmd_test,
    cmd_compiler, cmd_devices, cmd_exec, cmd_profiles, cmd_render, cmd_survey, cmd_view;
