/* `tilewave check` runs a scene or a compute shader under the driver's shader sanitizer, and prints the
 * source lines whose results are undefined or differ between GPUs. */
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os/file.h"
#include "cli/commands.h"
#include "cli/options/render_options.h"
#include "client/measure/findings.h"
#include "client/setup/install.h"

typedef struct checker {
    render_settings options;
    const char *path;
    bool json;
    char **words; /* for a compute shader, all that follow the subcommand */
    size_t word_count;
    char **run_words;
    bool targets_differ; /* under --against */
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

static int print_findings(arena *a, const checker *c, const findings *list)
{
    if (c->json) {
        print_json(list);
    } else {
        array_foreach (f, list)
            puts(finding_describe(a, f));
        if (!list->count)
            fprintf(stderr, "%s: no findings\n", c->path);
    }
    return list->count || c->targets_differ ? STATUS_DIFFERENT : STATUS_DONE;
}

static int check_scene(void *context, arena *a)
{
    const checker *c = context;
    findings list;
    tw_error error;
    return findings_of_scene(a, c->path, &c->options, &list, &error) ? print_findings(a, c, &list)
                                                                     : process_fail(&error);
}

/* Runs tilewave-compiler and waits for it. If it fails and has printed its own message, `error` stays
 * empty. */
static bool run_program(void *context, tw_error *error)
{
    checker *c = context;
    char **words = c->run_words;
    pid_t child;
    int status = 0, failure = posix_spawn(&child, words[0], NULL, NULL, words, environ);
    if (failure)
        return error_set(error, "%s: cannot run: %s", words[0], strerror(failure));
    if (waitpid(child, &status, 0) < 0 || !WIFEXITED(status))
        return error_set(error, "%s: it did not run to its end", words[0]);
    c->targets_differ = WEXITSTATUS(status) == STATUS_DIFFERENT;
    return WEXITSTATUS(status) != STATUS_BAD_INPUT;
}

/* A compute shader is handed to `tilewave run`, with every option except --json. */
static int check_compute_shader(void *context, arena *a)
{
    checker *c = context;
    install_path compiler;
    char run_word[] = "run", **words = arena_array(a, char *, c->word_count + 3), **end = words;
    *end++ = compiler.text;
    *end++ = run_word;
    for (size_t i = 0; i < c->word_count; i++) {
        if (strcmp(c->words[i], "--json") == 0)
            c->json = true;
        else
            *end++ = c->words[i];
    }
    c->run_words = words;
    findings list;
    tw_error error = {""};
    if (install_find_compiler(&compiler, &error) && findings_collect(a, run_program, c, &list, &error))
        return print_findings(a, c, &list);
    return *error.text ? process_fail(&error) : STATUS_BAD_INPUT;
}

/* The first word that names a compute shader. NULL if there is none, or if help is asked for. */
static const char *find_compute_shader(char **words, size_t count)
{
    const char *shader = NULL;
    for (size_t i = 0; i < count; i++) {
        if (strcmp(words[i], "--help") == 0 || strcmp(words[i], "-h") == 0)
            return NULL;
        if (!shader && (file_has_extension(words[i], ".comp") || file_has_extension(words[i], ".comp.glsl") ||
                        file_has_extension(words[i], ".comp.hlsl") ||
                        (file_has_extension(words[i], ".spv") && !glsl_holds_fragment_shader(words[i]))))
            shader = words[i];
    }
    return shader;
}

int cmd_check(int argc, char **argv)
{
    checker c = {.options = render_settings_default(RENDER_DEFAULT_WIDTH, RENDER_DEFAULT_HEIGHT),
                 .words = argv + 1,
                 .word_count = (size_t)argc - 1};
    c.path = find_compute_shader(c.words, c.word_count);
    if (c.path)
        return process_run_with_arena(check_compute_shader, &c);
    command_line line = {
        .usage = "SCENE [OPTION]...",
        .about =
            "Draws one frame, and names the source lines whose results are undefined or differ between "
            "GPUs.\n"
            "The exit status is 1 if there are any. TILEWAVE_CHECK=1 does the same for any Vulkan program.\n"
            "In place of a SCENE it takes a compute shader (.comp, .spv), with the options of 'tilewave "
            "run'.",
        .examples = "  tilewave check water.frag --time 2.5\n"
                    "  tilewave check forest.scene.json --json\n"
                    "  tilewave check scan.comp --groups 16 --buffer 0=numbers.bin\n",
        .groups = {{check_options, &c}, RENDER_OPTION_GROUPS(&c.options)},
        .operand = "SCENE",
        .min_operands = 1,
        .max_operands = 1};
    if (!options_parse(&line, argc, argv))
        return line.status;
    c.path = line.operands[0];
    c.options.player.scene.settings.asks_webgl = true;
    return process_run_with_arena(check_scene, &c);
}
