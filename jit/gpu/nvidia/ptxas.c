/* Runs ptxas as a child process, with its input, output and log in a temporary folder. */
#include "jit/gpu/nvidia/ptxas.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os/file.h"

typedef struct workspace {
    char *input, *output, *log;
} workspace;

/* Returns 0 or an errno. */
static int start(arena *a, const char *chip, const workspace *w, pid_t *pid)
{
    const char *home = getenv("CUDA_PATH");
    char *words[] = {arena_strdup(a, "ptxas"),
                     arena_strdup(a, "-v"),
                     arena_printf(a, "-arch=%s", chip),
                     arena_strdup(a, "-o"),
                     w->output,
                     w->input,
                     NULL};
    const char *installed = arena_printf(a, "%s/bin/ptxas", home ? home : "/usr/local/cuda");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, w->log, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    int failure = posix_spawnp(pid, words[0], &actions, NULL, words, environ);
    if (failure)
        failure = posix_spawn(pid, installed, &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

static bool assemble(arena *a, const char *chip, const workspace *w, ptxas_result *result, tw_error *error)
{
    pid_t pid;
    int status = 0, failure = start(a, chip, w, &pid);
    result->is_absent = failure == ENOENT;
    if (result->is_absent)
        return error_set(error,
                         "an object for %s takes ptxas, from the CUDA toolkit, which was not found; "
                         "--emit asm writes PTX without it",
                         chip);
    if (failure || waitpid(pid, &status, 0) != pid)
        return error_set(error, "cannot run ptxas: %s", strerror(failure ? failure : errno));
    result->report = file_read(a, w->log, NULL, error);
    if (!result->report)
        return false;
    if (status != 0)
        return error_set(error, "ptxas failed: %.*s", (int)strcspn(result->report, "\n"), result->report);
    result->cubin = file_read(a, w->output, &result->cubin_size, error);
    return result->cubin;
}

bool ptxas_assemble(arena *a, const char *chip, const char *ptx, ptxas_result *result, tw_error *error)
{
    *result = (ptxas_result){0};
    const char *temporary = getenv("TMPDIR");
    char *folder = arena_printf(a, "%s/tilewave-XXXXXX", temporary && *temporary ? temporary : "/tmp");
    if (!mkdtemp(folder))
        return error_set(error, "%s: cannot create: %s", folder, strerror(errno));
    workspace w = {arena_printf(a, "%s/shader.ptx", folder), arena_printf(a, "%s/shader.cubin", folder),
                   arena_printf(a, "%s/log", folder)};
    bool ok = file_write(w.input, ptx, strlen(ptx), error) && assemble(a, chip, &w, result, error);
    unlink(w.input);
    unlink(w.output);
    unlink(w.log);
    rmdir(folder);
    return ok;
}
