/* tilewave check: the lines of a scene's shaders whose results are undefined, or differ between GPUs. */
#include <stdio.h>

#include "cli/commands.h"
#include "cli/findings.h"
#include "cli/testing/run.h"

typedef struct checker {
    render_options options;
    const char *path;
    bool json;
} checker;

static const option check_options[] = {
    {"json", 0, NULL, option_read_flag, offsetof(checker, json), "print the findings as JSON"},
    {0},
};

static void print_json(const findings *list)
{
    array_foreach (f, list)
        f->map = NULL;
    json_t *json = finding_list_to_json(list->data, list->count);
    json_dumpf(json, stdout, JSON_INDENT(2));
    putchar('\n');
    json_decref(json);
}

static int check(void *context, arena *a)
{
    const checker *c = context;
    findings list;
    tw_error error;
    if (!findings_of_scene(a, c->path, &c->options, &list, &error))
        return options_fail(&error);
    if (c->json) {
        print_json(&list);
    } else {
        array_foreach (f, &list)
            puts(finding_describe(a, f));
        if (!list.count)
            fprintf(stderr, "%s: no findings\n", c->path);
    }
    return list.count ? STATUS_DIFFERENT : STATUS_DONE;
}

int cmd_check(int argc, char **argv)
{
    checker c = {.options = render_options_default(RENDER_DEFAULT_WIDTH, RENDER_DEFAULT_HEIGHT)};
    command_line line = {
        .usage = "SCENE [OPTION]...",
        .about =
            "Draws one frame, and names the source lines whose results are undefined or differ between "
            "GPUs.\n"
            "The exit status is 1 if there are any. TILEWAVE_CHECK=1 does the same for any Vulkan program.",
        .examples = "  tilewave check water.frag --time 2.5\n"
                    "  tilewave check forest.scene.json --json\n",
        .groups = {{check_options, &c}, RENDER_OPTION_GROUPS(&c.options)},
        .operand = "SCENE",
        .min_operands = 1,
        .max_operands = 1};
    if (!options_parse(&line, argc, argv))
        return line.status;
    c.path = line.operands[0];
    return run_guarded(check, &c);
}
