/* The command lines of `tilewave check`, `trace` and `cost`. golden/explain/ does the work. */
#include "cli/commands.h"
#include "cli/compute_shader.h"
#include "cli/options/render_options.h"

typedef struct explainer {
    render_settings options;
    explain_settings settings;
    char **operands;
    int (*explain)(arena *a, const char *path, const render_settings *options,
                   const explain_settings *settings);
} explainer;

static int explain_scene(void *context, arena *a)
{
    explainer *e = context;
    const char *against = e->settings.against;
    if (against && strncmp(against, "profile:", strlen("profile:")) != 0)
        e->settings.against = arena_printf(a, "profile:%s", against);
    return e->explain(a, e->operands[0], &e->options, &e->settings);
}

static bool parse(command_line *line, explainer *e, int argc, char **argv)
{
    line->usage = line->usage ?: "SCENE [OPTION]...";
    line->operand = "SCENE";
    line->min_operands = 1;
    line->max_operands = line->max_operands ?: 1;
    e->options = render_settings_default(RENDER_DEFAULT_WIDTH, RENDER_DEFAULT_HEIGHT);
    if (!options_parse(line, argc, argv))
        return false;
    e->operands = line->operands;
    return true;
}

static int check_scenes(void *context, arena *a)
{
    const explainer *e = context;
    return explain_check_scenes(a, e->operands, &e->options, &e->settings);
}

#define TAKES_COMPUTE_SHADERS \
    "In place of a SCENE it takes a compute shader (.comp, .spv), with the options of 'tilewave run'."

int cmd_check(int argc, char **argv)
{
    static const option for_scenes[] = {
        {"frames", 0, "A:B", option_read_frames, offsetof(check_settings, frames),
         "check these frames, at 60 a second from --time on"},
        {0},
    };
    explainer e = {0};
    command_line line = {
        .groups = {{explain_option_table, &e.settings}, {check_option_table, &e.settings.check}}};
    if (compute_shader_find(argc, argv))
        return compute_shader_explain(&line, argc, argv, (observe_request){.checks = true}, &e.settings);
    line = (command_line){.usage = "SCENE|DIR... [OPTION]...",
                          .about = "Draws a frame of each scene, and names the source lines whose results "
                                   "are undefined or differ between GPUs.\n"
                                   "The exit status is 1 if there are any. 'tilewave exec --check' does the "
                                   "same for any program.\n" TAKES_COMPUTE_SHADERS,
                          .examples = "  tilewave check water.frag --time 2.5\n"
                                      "  tilewave check scenes --frames 0:9 --sarif findings.sarif\n"
                                      "  tilewave check scan.comp --groups 16 --buffer 0=numbers.bin\n",
                          .groups = {line.groups[0],
                                     line.groups[1],
                                     {for_scenes, &e.settings.check},
                                     RENDER_OPTION_GROUPS(&e.options)},
                          .max_operands = SIZE_MAX};
    return parse(&line, &e, argc, argv) ? process_run_with_arena(check_scenes, &e) : line.status;
}

int cmd_trace(int argc, char **argv)
{
    static const option for_scenes[] = {
        {"pixel", 0, "X,Y", explain_read_pixel, offsetof(explain_settings, traced),
         "the pixel, counted from the top left"},
        {"against", 0, "PROFILE", option_read_text, offsetof(explain_settings, against),
         "show the first line at which a run under that profile parts from this one"},
        {0},
    };
    static const option for_compute[] = {
        {"invocation", 0, "X[,Y,Z]", explain_read_invocation, offsetof(explain_settings, traced), ""},
        {0},
    };
    explainer e = {.explain = explain_trace_scene};
    command_line line = {.groups = {{for_compute, &e.settings},
                                    {explain_open_option_table, &e.settings},
                                    {explain_option_table, &e.settings}}};
    if (compute_shader_find(argc, argv))
        return compute_shader_explain(&line, argc, argv, (observe_request){.traces_invocation = true},
                                      &e.settings);
    line = (command_line){
        .usage = "SCENE --pixel X,Y [OPTION]...",
        .about = "Lists every primitive that covers a pixel, with its tests and colours, and then its shader "
                 "step by step.\n"
                 "With --against, the pixel may be left out, and the exit status is 1 if the runs "
                 "part.\n" TAKES_COMPUTE_SHADERS
                 "\nThen --invocation X[,Y,Z] gives the global ID to trace, which is 0 by default.",
        .examples = "  tilewave trace water.frag --pixel 310,42\n"
                    "  tilewave trace water.frag --against mali --report report\n"
                    "  tilewave trace scan.comp --invocation 70 --groups 16 --buffer 0=numbers.bin\n",
        .groups = {{for_scenes, &e.settings},
                   line.groups[1],
                   line.groups[2],
                   {picture_option_table, &e.options.player},
                   RENDER_OPTION_GROUPS(&e.options)}};
    if (!parse(&line, &e, argc, argv))
        return line.status;
    return e.settings.traced.is_set || e.settings.against ? process_run_with_arena(explain_scene, &e)
                                                          : options_usage_error(&line, "missing --pixel X,Y");
}

int cmd_cost(int argc, char **argv)
{
    static const option options[] = {
        {"output", 'o', "HEAT.png", option_read_text, offsetof(explain_settings, heat),
         "write a heat map of each pixel's work"},
        {0},
    };
    explainer e = {.explain = explain_cost_scene};
    if (compute_shader_find(argc, argv))
        return compute_shader_explain(&(command_line){.groups = {{explain_option_table, &e.settings}}}, argc,
                                      argv, (observe_request){.counts_work = true}, &e.settings);
    command_line line = {.about = "Draws one frame, and lists each source line's share of the work, with "
                                  "idle lanes, loops and overdraw.\n"
                                  "It counts work and not time, so its figures are the same on any "
                                  "machine.\n" TAKES_COMPUTE_SHADERS,
                         .examples = "  tilewave cost water.frag -o heat.png\n"
                                     "  tilewave cost helmet.glb --report report\n",
                         .groups = {{options, &e.settings},
                                    {explain_option_table, &e.settings},
                                    RENDER_OPTION_GROUPS(&e.options)}};
    return parse(&line, &e, argc, argv) ? process_run_with_arena(explain_scene, &e) : line.status;
}
