/* Reads them through the scene file's reader, for its messages, with a scene that holds nothing but the path.
 */
#include "client/load/scenefile/testfile.h"

#include "base/observe/protocol.h"
#include "base/os/file.h"
#include "client/load/scenefile/reader.h"

enum {
    DEFAULT_TIMEOUT = 60,
    MAX_OUTPUTS = 1000
};

typedef struct testfile_reader {
    doc_reader document; /* first, for the cast */
    arena *memory;
    testfile *file;
} testfile_reader;

static void read_command(arena *a, doc_value command, testfile *file)
{
    if (!json_array_size(command.json))
        doc_fail(command,
                 "expected a list of words, such as [\"vkcube\", \"--c\", \"9\"]; no shell splits them");
    for (size_t i = 0; i < doc_length(command); i++)
        array_push(a, &file->command, arena_strdup(a, doc_text(doc_item(command, i), "")));
    array_push(a, &file->command, NULL);
}

static void read_frames(arena *a, doc_value list, testfile *file)
{
    if (doc_length(list) > OBSERVE_MAX_LISTED_FRAMES)
        doc_fail(list, "expected at most %d frames", OBSERVE_MAX_LISTED_FRAMES);
    for (size_t i = 0; i < doc_length(list); i++) {
        uint32_t frame = doc_unsigned(doc_item(list, i), 0);
        array_foreach (earlier, &file->frames) {
            if (*earlier == frame)
                doc_fail(doc_item(list, i), "this frame is listed twice");
        }
        array_push(a, &file->frames, frame);
    }
}

static void read_outputs(arena *a, doc_value list, testfile *file)
{
    if (doc_length(list) > MAX_OUTPUTS)
        doc_fail(list, "expected at most %d outputs", MAX_OUTPUTS);
    for (size_t i = 0; i < doc_length(list); i++) {
        const char *output = doc_text(doc_item(list, i), "");
        if (!*basename(output) || strchr(output, '@'))
            doc_fail(doc_item(list, i), "expected the path of a picture, with no @ in it");
        array_foreach (earlier, &file->outputs) {
            if (strcmp(basename(*earlier), basename(output)) == 0)
                doc_fail(doc_item(list, i),
                         "another output has the same file name, so they would share a golden");
        }
        array_push(a, &file->outputs, arena_strdup(a, output));
    }
}

static void read_program(arena *a, doc_value root, testfile *file)
{
    scenefile_check_top(root, "program files",
                        SCENEFILE_TEST_KEYS "command frames outputs timeout opengl stop");
    read_command(a, doc_required(root, "command"), file);
    read_frames(a, doc_member(root, "frames"), file);
    read_outputs(a, doc_member(root, "outputs"), file);
    if (!file->frames.count && !file->outputs.count)
        doc_fail(
            root,
            "there is nothing to test; list 'frames' that the program presents, or 'outputs' that it writes");
    file->timeout = doc_number(doc_member(root, "timeout"), DEFAULT_TIMEOUT);
    if (file->timeout <= 0)
        doc_fail(doc_member(root, "timeout"), "expected a number of seconds above 0");
    file->sends_opengl = doc_flag(doc_member(root, "opengl"));
    file->is_stopped = doc_flag(doc_member(root, "stop"));
    if (file->is_stopped)
        scenefile_refuse_keys(root, "outputs", "stop");
}

/* A scene file's other keys are checked when the scene is loaded. */
static void read_file(doc_reader *document)
{
    const testfile_reader *r = (testfile_reader *)document;
    const char *path = document->scene->path;
    doc_read_text(document);
    doc_value root = doc_root(document);
    if (file_has_extension(path, TESTFILE_PROGRAM_EXTENSION))
        read_program(r->memory, root, r->file);
    else if (!file_has_extension(path, SCENEFILE_EXTENSION))
        scenefile_check_top(root, "suite files", SCENEFILE_FRAME_KEYS SCENEFILE_TEST_KEYS);
    scenefile_read_test_settings(r->memory, root, &r->file->settings);
}

bool testfile_read(arena *a, const char *path, testfile *file, tw_error *error)
{
    scene holder = {.path = path};
    testfile_reader r = {{.scene = &holder, .error = error}, a, file};
    bool ok = doc_run(&r.document, read_file);
    scene_free(&holder);
    return ok;
}
