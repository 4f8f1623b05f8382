/* The few types of assimp's C interface that are needed are declared here, so that a build made without it
 * can still use it. They are the same in versions 5 and 6. */
#include "client/load/gltf/assimp.h"

#include <dlfcn.h>
#include <stdio.h>

#include "base/os/file.h"

enum {
    TRIANGULATE = 0x8,
    VALIDATE = 0x400,
    SORT_BY_PRIMITIVE = 0x8000,
    DROP_INVALID_DATA = 0x20000 /* such as the zero normals of many STL files */
};

typedef struct ai_file {
    size_t (*read)(struct ai_file *file, char *to, size_t size, size_t count);
    void *write;
    size_t (*tell)(struct ai_file *file);
    size_t (*measure)(struct ai_file *file);
    int (*seek)(struct ai_file *file, size_t offset, int origin);
    void *flush, *user_data;
} ai_file;

typedef struct ai_file_system {
    ai_file *(*open)(struct ai_file_system *system, const char *name, const char *mode);
    void (*close)(struct ai_file_system *system, ai_file *file);
    void *user_data;
} ai_file_system;

/* Its first members. */
typedef struct ai_blob {
    size_t size;
    const void *data;
} ai_blob;

typedef struct library {
    const void *(*import)(const char *name, unsigned steps, ai_file_system *system);
    const ai_blob *(*export)(const void *model, const char *format, unsigned steps);
    const char *(*last_error)(void);
} library;

typedef struct open_file {
    ai_file calls; /* first, so that a call leads here */
    const char *data;
    size_t size, at;
} open_file;

/* assimp is given the model's name without its folder, so it asks for other files as the model names them. */
typedef struct fenced_files {
    ai_file_system calls; /* first, likewise */
    const char *model;
    const path_fence *fence;
    assimp_report *report;
    arena memory;
    open_file model_file;
    bool has_refused;
} fenced_files;

static size_t read_from(ai_file *calls, char *to, size_t size, size_t count)
{
    open_file *file = (open_file *)calls;
    count = size ? MIN(count, (file->size - file->at) / size) : 0;
    memcpy(to, file->data + file->at, size * count);
    file->at += size * count;
    return count;
}

static size_t tell(ai_file *calls)
{
    return ((open_file *)calls)->at;
}

static size_t measure(ai_file *calls)
{
    return ((open_file *)calls)->size;
}

static int seek(ai_file *calls, size_t offset, int origin)
{
    open_file *file = (open_file *)calls;
    size_t at = offset + (origin == SEEK_CUR ? file->at : origin == SEEK_END ? file->size : 0);
    if (at > file->size)
        return -1;
    file->at = at;
    return 0;
}

static bool load(arena *a, const char *path, open_file *file, tw_error *error)
{
    *file = (open_file){.calls = {.read = read_from, .tell = tell, .measure = measure, .seek = seek}};
    file->data = file_read(a, path, &file->size, error);
    return file->data != NULL;
}

static bool load_side_file(fenced_files *files, const char *name, open_file *file)
{
    assimp_report *report = files->report;
    if (files->has_refused)
        return false;
    const char *path = path_follow(&files->memory, files->fence, files->model, name, &report->error);
    files->has_refused = !path;
    if (!path)
        return false;
    tw_error left_to_a_warning;
    bool was_read = load(&files->memory, path, file, &left_to_a_warning);
    if (report->side_file_count < ASSIMP_MAX_SIDE_FILES) {
        snprintf(report->side_files[report->side_file_count].path, PATH_MAX, "%s", path);
        report->side_files[report->side_file_count++].was_read = was_read;
    }
    return was_read;
}

static ai_file *open_fenced(ai_file_system *calls, const char *name, const char *mode)
{
    fenced_files *files = (fenced_files *)calls;
    open_file file = files->model_file;
    if (*mode != 'r' || (strcmp(name, basename(files->model)) != 0 && !load_side_file(files, name, &file)))
        return NULL;
    return arena_copy(&files->memory, &file, sizeof file);
}

static void leave_open(ai_file_system *calls, ai_file *file)
{
    (void)calls, (void)file;
}

static bool open_library(library *assimp, tw_error *error)
{
    static const char *const names[] = {"libassimp.so.6", "libassimp.so.5", "libassimp.so"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        void *handle = dlopen(names[i], RTLD_LAZY | RTLD_LOCAL);
        if (!handle)
            continue;
        assimp->import = dlsym(handle, "aiImportFileEx");
        assimp->export = dlsym(handle, "aiExportSceneToBlob");
        assimp->last_error = dlsym(handle, "aiGetErrorString");
        if (assimp->import && assimp->export && assimp->last_error)
            return true;
    }
    return error_set(error, "this format needs the assimp library, which is not installed; install it "
                            "(libassimp5 on Debian and Ubuntu), or convert the model to glTF");
}

static const void *import(const library *assimp, fenced_files *files)
{
    const char *name = basename(files->model);
    const void *model =
        assimp->import(name, TRIANGULATE | VALIDATE | SORT_BY_PRIMITIVE | DROP_INVALID_DATA, &files->calls);
    /* Validation turns away a cloud of points, which has no index that could be wrong. */
    bool is_cloud =
        !model && file_has_extension(name, ".ply") && strstr(assimp->last_error(), "contains no faces");
    return is_cloud ? assimp->import(name, 0, &files->calls) : model;
}

static const ai_blob *convert(fenced_files *files, tw_error *error)
{
    library assimp;
    if (!open_library(&assimp, error) || !load(&files->memory, files->model, &files->model_file, error))
        return NULL;
    const void *model = import(&assimp, files);
    if (files->has_refused)
        return NULL;
    const ai_blob *blob = model ? assimp.export(model, "glb2", 0) : NULL;
    const char *cause = assimp.last_error();
    if (!blob)
        error_format(error, "assimp cannot %s it%s%.*s", model ? "convert" : "read", *cause ? ": " : "",
                     (int)strcspn(cause, "\r\n"), cause);
    return blob;
}

const void *assimp_export(const char *path, const path_fence *fence, assimp_report *report)
{
    fenced_files files = {
        .calls = {.open = open_fenced, .close = leave_open}, .model = path, .fence = fence, .report = report};
    const ai_blob *blob = convert(&files, &report->error);
    arena_free(&files.memory);
    report->size = blob ? blob->size : 0;
    return blob ? blob->data : NULL;
}
