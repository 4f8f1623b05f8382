/* Sorts the words between the command and `run`, and starts tilewave-compiler. */
#include "cli/compute_shader.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os/file.h"
#include "client/setup/install.h"

typedef struct job {
    command_line *line;
    int argc;
    char **argv;
    observe_request request;
    explain_settings *settings;
} job;

typedef ARRAY(char *) word_list;

const char *compute_shader_find(int argc, char **argv)
{
    const char *shader = NULL;
    for (char **word = argv + 1; word < argv + argc; word++) {
        if (strcmp(*word, "--help") == 0 || strcmp(*word, "-h") == 0)
            return NULL;
        if (!shader && (file_has_extension(*word, ".comp") || file_has_extension(*word, ".comp.glsl") ||
                        file_has_extension(*word, ".comp.hlsl") ||
                        (file_has_extension(*word, ".spv") && !glsl_holds_fragment_shader(*word))))
            shader = *word;
    }
    return shader;
}

/* How many words the command's own option takes, or 0 if the word starts none. */
static int own_length(const command_line *line, const char *word)
{
    for (const option_group *group = line->groups; group->table && strncmp(word, "--", 2) == 0; group++) {
        for (const option *each = group->table; each->name; each++) {
            size_t length = strlen(each->name);
            if (strncmp(word + 2, each->name, length) == 0 && strchr("=", word[2 + length]))
                return each->value && !word[2 + length] ? 2 : 1;
        }
    }
    return 0;
}

/* Returns the program's exit status. It has printed its own message if that is STATUS_BAD_INPUT. */
static int run(char **words)
{
    pid_t child;
    tw_error error;
    int status = 0, failure = posix_spawn(&child, words[0], NULL, NULL, words, environ);
    if (!failure && waitpid(child, &status, 0) == child && WIFEXITED(status))
        return WEXITSTATUS(status);
    error_format(&error, "%s: %s%s", words[0], failure ? "cannot run: " : "it did not run to its end",
                 failure ? strerror(failure) : "");
    return process_fail(&error);
}

static int run_observed(arena *a, const job *j, char **words)
{
    observe_request request = j->request;
    request.last_frame = UINT32_MAX;
    memcpy(request.traced, j->settings->traced.at, sizeof request.traced);
    observation o;
    tw_error error;
    int status = observation_begin(a, request, &o, &error) ? run(words) : process_fail(&error);
    bool ok = status == STATUS_BAD_INPUT ||
              (observation_collect(&o, &error) && observation_check_device(&o, &error) &&
               explain_present(&o, compute_shader_find(j->argc, j->argv), j->settings, &error));
    observation_end(&o);
    return !ok ? process_fail(&error) : status == STATUS_DONE && o.findings.count ? STATUS_DIFFERENT : status;
}

/* Each of the other words may be an input, or end in one after an equals sign. */
static bool check_outputs(const job *j, const word_list *others, tw_error *error)
{
    const check_settings *settings = &j->settings->check;
    overwrite_check check = {0};
    bool ok = overwrite_add_output(&check, settings->junit, error) &&
              overwrite_add_output(&check, settings->sarif, error) &&
              overwrite_add_input(&check, settings->silenced, "--silence reads this file", error);
    for (size_t i = 2; ok && others->data[i]; i++) {
        const char *word = others->data[i], *sign = strrchr(word, '=');
        ok = overwrite_add_input(&check, sign ? sign + 1 : word, "the run uses this file", error);
    }
    overwrite_free(&check);
    return ok;
}

static int explain(void *context, arena *a)
{
    const job *j = context;
    install_path compiler;
    char run_word[] = "run";
    word_list own = {0}, others = {0};
    array_push(a, &own, j->argv[0]);
    array_push(a, &others, compiler.text);
    array_push(a, &others, run_word);
    for (int i = 1, left = 0; i < j->argc; i++) {
        left = left ?: own_length(j->line, j->argv[i]);
        array_push(a, left ? &own : &others, j->argv[i]);
        left -= left > 0;
    }
    array_push(a, &own, NULL);
    array_push(a, &others, NULL);
    tw_error error;
    if (!options_parse(j->line, (int)own.count - 1, own.data))
        return j->line->status;
    return check_outputs(j, &others, &error) && install_find_compiler(&compiler, &error)
               ? run_observed(a, j, others.data)
               : process_fail(&error);
}

int compute_shader_explain(command_line *line, int argc, char **argv, observe_request request,
                           explain_settings *settings)
{
    return process_run_with_arena(explain, &(job){line, argc, argv, request, settings});
}
