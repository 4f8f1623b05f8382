/* assimp trusts the counts and indices in a file. So it runs in a child process, with time and memory in
 * proportion to the file, and what it sends back is checked like any other glTF. */
#include "client/load/gltf/convert.h"

#include <errno.h>
#include <unistd.h>

#include "base/os/file.h"
#include "base/process/subprocess.h"
#include "client/load/gltf/assimp.h"
#include "client/scene/limits.h"

enum {
    FREE_SECONDS = 1,
    SECONDS_PER_MIB = 4,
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

typedef struct request {
    scene *scene;
    bool heeds_up_axis;
} request;

/* Writes the report, then the model. */
static void export_job(void *context, FILE *out)
{
    const request *asked = context;
    const scene *s = asked->scene;
    close(STDOUT_FILENO); /* it may be carrying pixels */
    assimp_report report = {0};
    const void *model = assimp_export(s->path, &s->boundary, asked->heeds_up_axis, &report);
    fwrite(&report, sizeof report, 1, out);
    if (model)
        fwrite(model, 1, report.size, out);
}

static bool run_export(request asked, size_t file_size, text_buffer *output, tw_error *error)
{
    scene *s = asked.scene;
    subprocess_budget budget = {FREE_SECONDS +
                                    SECONDS_PER_MIB * (double)file_size / (double)scene_mebibytes(1),
                                SUBPROCESS_MEMORY + MEMORY_GROWTH * file_size};
    subprocess_outcome outcome = subprocess_run(&s->bulk, export_job, &asked, budget, output);
    if (outcome == SUBPROCESS_NOT_STARTED)
        return error_set(error, "%s: cannot start a process for assimp: %s", s->path, strerror(errno));
    return outcome == SUBPROCESS_DONE ||
           error_set(error, "%s: assimp %s; the file is probably damaged", s->path,
                     outcome == SUBPROCESS_OUT_OF_TIME ? "went past its time limit"
                                                       : "crashed or ran out of memory");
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

const uint8_t *gltf_convert(scene *s, bool heeds_up_axis, size_t *size, tw_error *error)
{
    /* Only for the errors and limits that every file has. */
    char *original = scene_read_file(s, s->path, size, error);
    if (!original || !*size)
        return (const uint8_t *)original;
    arena_take_back(&s->bulk, original);

    text_buffer output = {0};
    if (!run_export((request){s, heeds_up_axis}, *size, &output, error))
        return NULL;
    const assimp_report *report = (const assimp_report *)output.data;
    note_side_files(s, report);
    if (!report->size) {
        error_format(error, "%s: %s", s->path, report->error.text);
        return NULL;
    }
    *size = output.count - sizeof *report;
    s->file_bytes += *size;
    return (const uint8_t *)(report + 1);
}
