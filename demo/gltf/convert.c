/* assimp trusts the counts and indices in a file. So it runs in a child process, with time and memory in
 * proportion to the file, and what it sends back is checked like any other glTF. */
#include "demo/gltf/convert.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "demo/gltf/assimp.h"
#include "demo/scene/limits.h"

enum {
    FREE_SECONDS = 1,
    SECONDS_PER_MIB = 4,
    FREE_MIB = 512,
    MEMORY_GROWTH = 200
};

bool gltf_is_convertible(const char *path)
{
    static const char *const extensions[] = {".obj", ".ply", ".stl", ".fbx"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (file_has_extension(path, extensions[i]))
            return true;
    }
    return false;
}

static void lower_limit(int resource, uint64_t most)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && most < limit.rlim_cur) {
        limit.rlim_cur = most;
        setrlimit(resource, &limit);
    }
}

/* The child starts with all that its parent has mapped, which may be a driver. */
static void limit_growth(uint64_t bytes)
{
    char text[32] = "";
    int fd = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return;
    if (read(fd, text, sizeof text - 1) > 0)
        lower_limit(RLIMIT_AS, strtoull(text, NULL, 10) * (uint64_t)getpagesize() + bytes);
    close(fd);
}

static void restrain(uint64_t file_size)
{
    /* The parent reports a crash, in one message. */
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGXCPU};
    for (size_t i = 0; i < COUNT_OF(fatal); i++)
        signal(fatal[i], SIG_DFL);
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere >= 0) {
        dup2(nowhere, STDOUT_FILENO);
        dup2(nowhere, STDERR_FILENO);
    }
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_CPU, FREE_SECONDS + SECONDS_PER_MIB * file_size / scene_mebibytes(1));
    limit_growth(scene_mebibytes(FREE_MIB) + MEMORY_GROWTH * file_size);
}

static _Noreturn void serve(const scene *s, uint64_t file_size, int fd)
{
    FILE *parent = fdopen(fd, "w");
    restrain(file_size);
    assimp_report report = {0};
    const void *model = assimp_export(s->path, &s->fence, &report);
    if (parent && fwrite(&report, sizeof report, 1, parent) == 1 && model)
        fwrite(model, 1, report.size, parent);
    _exit(parent && fclose(parent) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

static pid_t start_child(const scene *s, uint64_t file_size, int *from_child)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return -1;
    pid_t pid = fork();
    if (pid <= 0)
        close(ends[0]);
    if (pid == 0)
        serve(s, file_size, ends[1]);
    close(ends[1]);
    *from_child = ends[0];
    return pid;
}

/* Closes `fd`. NULL, with no error in the report, if the child has died. */
static const uint8_t *receive(arena *a, int fd, assimp_report *report)
{
    FILE *child = fdopen(fd, "r");
    if (!child) {
        close(fd);
        return NULL;
    }
    /* A jump out of here would leave the child behind. */
    jmp_buf *on_failure = a->on_failure;
    a->on_failure = NULL;
    uint8_t *model = NULL;
    if (fread(report, sizeof *report, 1, child) != 1)
        *report = (assimp_report){0};
    if (report->size) {
        model = arena_alloc_raw(a, report->size, 1);
        if (!model)
            error_format(&report->error, "out of memory");
        else if (fread(model, report->size, 1, child) != 1)
            model = NULL;
    }
    a->on_failure = on_failure;
    fclose(child);
    return model;
}

/* assimp guesses at other names for a file that is missing, so only its finding none is worth a warning. */
static void note_side_files(scene *s, const assimp_report *report)
{
    bool any_read = false;
    for (size_t i = 0; i < report->side_file_count; i++) {
        scene_note_file(s, report->side_files[i].path);
        any_read |= report->side_files[i].was_read;
    }
    if (report->side_file_count && !any_read)
        scene_warn(s, "drawn without %s, which cannot be read", report->side_files[0].path);
}

static const char *explain(const assimp_report *report, int status)
{
    if (*report->error.text)
        return report->error.text;
    return WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU
               ? "assimp went past its time limit; the file is probably damaged"
               : "assimp crashed or ran out of memory; the file is probably damaged";
}

const uint8_t *gltf_convert(scene *s, size_t *size, tw_error *error)
{
    /* Only for the errors and limits that every file has. */
    char *original = scene_read_file(s, s->path, size, error);
    if (!original || !*size)
        return (const uint8_t *)original;
    arena_take_back(&s->bulk, original);

    int from_child;
    pid_t pid = start_child(s, *size, &from_child);
    if (pid < 0) {
        error_format(error, "%s: cannot start a process for assimp: %s", s->path, strerror(errno));
        return NULL;
    }
    assimp_report report = {0};
    const uint8_t *model = receive(&s->bulk, from_child, &report);
    int status = 0;
    waitpid(pid, &status, 0);
    note_side_files(s, &report);
    if (!model)
        error_format(error, "%s: %s", s->path, explain(&report, status));
    *size = report.size;
    s->file_bytes += report.size;
    return model;
}
