/* Imports a model with assimp and exports it as binary glTF. We load the library with dlopen, so that it
 * is optional at run time. assimp gets every file through our callbacks, which keep it inside the scene's
 * folder. */
#include "client/load/gltf/assimp.h"

#include <assimp/cexport.h>
#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <stdio.h>

#include "base/os/file.h"
#include "base/os/library.h"
#include "client/load/gltf/mend.h"

typedef struct aiFile ai_file;
typedef struct aiFileIO ai_file_system;

#define ASSIMP_SYMBOLS(X) X(ai, ImportFileEx) X(ai, ExportSceneToBlob) X(ai, GetErrorString)

typedef LIBRARY_TABLE(ASSIMP_SYMBOLS) library;

typedef struct open_file {
    ai_file calls; /* first, so that a callback can cast its argument */
    char *data;
    size_t size, at;
} open_file;

/* assimp is given the model's name without its folder, so it asks for other files as the model names them. */
typedef struct bounded_files {
    ai_file_system calls; /* first, for the same cast */
    const char *model;
    const path_boundary *boundary;
    assimp_report *report;
    arena memory;
    open_file model_file;
    bool heeds_up_axis, has_refused;
} bounded_files;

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

static enum aiReturn seek(ai_file *calls, size_t offset, enum aiOrigin origin)
{
    open_file *file = (open_file *)calls;
    size_t at = offset + (origin == aiOrigin_CUR ? file->at : origin == aiOrigin_END ? file->size : 0);
    if (at > file->size)
        return aiReturn_FAILURE;
    file->at = at;
    return aiReturn_SUCCESS;
}

static bool load(arena *a, const char *path, open_file *file, tw_error *error)
{
    *file = (open_file){
        .calls = {.ReadProc = read_from, .TellProc = tell, .FileSizeProc = measure, .SeekProc = seek}};
    file->data = file_read(a, path, &file->size, error);
    return file->data != NULL;
}

static bool load_side_file(bounded_files *files, const char *name, open_file *file)
{
    assimp_report *report = files->report;
    if (files->has_refused)
        return false;
    const char *path = path_follow(&files->memory, files->boundary, files->model, name, &report->error);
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

static ai_file *open_inside(ai_file_system *calls, const char *name, const char *mode)
{
    bounded_files *files = (bounded_files *)calls;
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
    return LIBRARY_LOAD(assimp, ASSIMP_SYMBOLS, "libassimp.so.6", "libassimp.so.5", "libassimp.so") ||
           error_set(error, "this format needs the assimp library, which is not installed; install it "
                            "(libassimp5 on Debian and Ubuntu), or convert the model to glTF");
}

static const struct aiScene *import(const library *assimp, bounded_files *files)
{
    const char *name = basename(files->model);
    /* FindInvalidData drops such things as the zero normals of many STL files. */
    unsigned steps = aiProcess_Triangulate | aiProcess_ValidateDataStructure | aiProcess_SortByPType |
                     aiProcess_FindInvalidData;
    const struct aiScene *model = assimp->ImportFileEx(name, steps, &files->calls);
    /* Validation turns away a cloud of points, which has no index that could be wrong. */
    bool is_cloud =
        !model && file_has_extension(name, ".ply") && strstr(assimp->GetErrorString(), "contains no faces");
    return is_cloud ? assimp->ImportFileEx(name, 0, &files->calls) : model;
}

static const struct aiExportDataBlob *convert(bounded_files *files, tw_error *error)
{
    library assimp;
    if (!open_library(&assimp, error) || !load(&files->memory, files->model, &files->model_file, error))
        return NULL;
    open_file *file = &files->model_file;
    file->data = mend_file(&files->memory, files->model, file->data, &file->size);
    if (!file->data) {
        error_format(error, "out of memory");
        return NULL;
    }
    const struct aiScene *model = import(&assimp, files);
    if (files->has_refused)
        return NULL;
    if (model)
        mend_scene(model, files->model, files->heeds_up_axis);
    const struct aiExportDataBlob *blob = model ? assimp.ExportSceneToBlob(model, "glb2", 0) : NULL;
    const char *cause = assimp.GetErrorString();
    if (!blob)
        error_format(error, "assimp cannot %s it%s%.*s", model ? "convert" : "read", *cause ? ": " : "",
                     (int)strcspn(cause, "\r\n"), cause);
    return blob;
}

const void *assimp_export(const char *path, const path_boundary *boundary, bool heeds_up_axis,
                          assimp_report *report)
{
    bounded_files files = {.calls = {.OpenProc = open_inside, .CloseProc = leave_open},
                           .model = path,
                           .boundary = boundary,
                           .heeds_up_axis = heeds_up_axis,
                           .report = report};
    const struct aiExportDataBlob *blob = convert(&files, &report->error);
    arena_free(&files.memory);
    report->size = blob ? blob->size : 0;
    return blob ? blob->data : NULL;
}
