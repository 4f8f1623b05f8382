/* Reads and writes capture.json. Each update reads, changes and rewrites the index while it holds an flock
 * on the folder. */
#include "golden/capture/capture.h"

#include <fcntl.h>
#include <jansson.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/os/file.h"
#include "golden/origin.h"
#include "golden/run/scenes.h"

/* A capture may come from anyone, so a name in its index must not make us write outside the folder. */
static bool is_picture_name(const char *name)
{
    return file_has_extension(name, ".png") && strncmp(name, "../", strlen("../")) != 0 &&
           !strstr(name, "/../");
}

static bool read_entries(arena *a, json_t *list, capture_index *index)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *picture_name, *hashed_path, *relative, *hash;
        if (json_unpack(json_array_get(list, i), "{s:s, s:s, s:s, s:s}", "picture", &picture_name, "scene",
                        &hashed_path, "relative", &relative, "hash", &hash) != 0 ||
            !is_picture_name(picture_name))
            return false;
        capture_scene of = {.hashed_path = arena_strdup(a, hashed_path),
                            .relative = arena_strdup(a, relative),
                            .hash = arena_strdup(a, hash)};
        array_push(a, &index->entries, (capture_entry){arena_strdup(a, picture_name), of});
    }
    return true;
}

bool capture_read(arena *a, const char *folder, capture_index *index, tw_error *error)
{
    *index = (capture_index){.folder = folder};
    const char *path = scenes_join(a, folder, CAPTURE_INDEX_NAME), *text = file_read(a, path, NULL, error);
    if (!text)
        return error_wrap(error, "%s: not a capture: ", folder);
    json_error_t cause;
    json_t *root = json_loads(text, 0, &cause);
    json_int_t version = json_integer_value(json_object_get(root, "version"));
    const char *name = json_string_value(json_object_get(json_object_get(root, "device"), "name"));
    if (!root)
        error_format(error, "%s:%d: not valid JSON: %s", path, cause.line, cause.text);
    else if (version != CAPTURE_VERSION)
        error_format(error, "%s: this Tilewave reads version %d of captures, not %lld", path, CAPTURE_VERSION,
                     version);
    else if (!name)
        error_format(error, "%s: the device's name is missing", path);
    else if (!read_entries(a, json_object_get(root, "pictures"), index))
        error_format(error, "%s: the list of pictures is damaged", path);
    else
        index->device = arena_strdup(a, name);
    json_decref(root);
    return index->device;
}

static bool write_index(arena *a, const capture_index *index, const device_info *info, tw_error *error)
{
    const char *path = scenes_join(a, index->folder, CAPTURE_INDEX_NAME);
    json_t *list = json_array();
    bool ok = true;
    array_foreach (entry, &index->entries)
        ok &= json_array_append_new(list, json_pack("{s:s, s:s, s:s, s:s}", "picture", entry->picture,
                                                    "scene", entry->of.hashed_path, "relative",
                                                    entry->of.relative, "hash", entry->of.hash)) == 0;
    json_t *root = json_pack("{s:i, s:s, s:{s:s, s:s, s:s, s:I, s:I, s:I}, s:o}", "version", CAPTURE_VERSION,
                             "software", "Tilewave " TILEWAVE_VERSION, "device", "name", info->name, "kind",
                             info->kind, "vulkan_version", info->vulkan_version, "vendor_id",
                             (json_int_t)info->vendor_id, "device_id", (json_int_t)info->device_id,
                             "driver_version", (json_int_t)info->driver_version, "pictures", list);
    char *text = ok ? json_dumps(root, JSON_INDENT(2)) : NULL;
    json_decref(root);
    if (!text)
        return error_set(error, "%s: cannot describe the capture", path);
    size_t length = strlen(text);
    text[length] = '\n';
    ok = file_write(path, text, length + 1, error);
    free(text);
    return ok;
}

/* Closing the result unlocks. A file system without locks still serves one process at a time. */
static int lock_folder(const char *folder)
{
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    flock(fd, LOCK_EX);
    return fd;
}

static bool read_for_device(arena *a, const char *folder, const device_info *info, capture_index *index,
                            tw_error *error)
{
    *index = (capture_index){.folder = folder};
    if (access(scenes_join(a, folder, CAPTURE_INDEX_NAME), F_OK) != 0)
        return true;
    return capture_read(a, folder, index, error) &&
           (strcmp(index->device, info->name) == 0 ||
            error_set(error, "%s: holds a capture of %s; give %s a folder of its own", folder, index->device,
                      info->name));
}

bool capture_start(arena *a, const char *folder, const device_info *info, tw_error *error)
{
    if (!file_make_folder(folder, error))
        return false;
    capture_index index;
    int lock = lock_folder(folder);
    bool ok = read_for_device(a, folder, info, &index, error) && write_index(a, &index, info, error);
    close(lock);
    return ok;
}

bool capture_add(arena *a, const char *folder, const device_info *info, const capture_scenes *scenes,
                 size_t which, const picture *rendered, overwrite_check *overwrites, tw_error *error)
{
    capture_index index;
    int lock = lock_folder(folder);
    bool ok = read_for_device(a, folder, info, &index, error);
    if (ok) {
        const char *path = capture_place_picture(a, &index, scenes, which, rendered);
        ok = overwrite_add_output(overwrites, path, error) && file_make_parent(path, error) &&
             picture_write(path, rendered, error) && write_index(a, &index, info, error);
    }
    close(lock);
    return ok;
}

const char *capture_read_picture(arena *a, const capture_index *index, const capture_scenes *scenes,
                                 size_t which, const char *scene_path, player_settings *settings,
                                 arena *scratch, golden_verdict *v)
{
    const char *path = capture_find_picture(a, index, scenes, which, &v->message);
    if (!path)
        error_prepend(&v->message, "%s: ", scene_path);
    if (!path || !picture_read(scratch, path, PICTURE_8_BITS, &v->expected, &v->message))
        return NULL;
    golden_adopt_settings(&v->expected, settings);
    settings->size_is_set = true;
    settings->time_is_set |= golden_origin_fact(&v->expected, GOLDEN_TIME) != NULL;
    settings->samples_is_set |= golden_origin_fact(&v->expected, GOLDEN_SAMPLES) != NULL;
    return path;
}
