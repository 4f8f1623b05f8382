#include "cli/testing/scenes.h"

#include <sys/stat.h>

#include "base/file.h"
#include "base/hash.h"
#include "demo/gltf/convert.h"
#include "demo/scene/shadertoy.h"
#include "demo/scenefile/scenefile.h"

bool scenes_is_folder(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

const char *scenes_join(arena *a, const char *folder, const char *name)
{
    return arena_printf(a, "%s%s%s", folder, file_has_extension(folder, "/") ? "" : "/", name);
}

/* The same for every path that leads to one file. Zero if there is none. */
typedef struct file_identity {
    uint64_t device, inode;
} file_identity;

static file_identity identify(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 ? (file_identity){info.st_dev, info.st_ino} : (file_identity){0};
}

static void note_parts(arena *a, const char *scene_file, hash_map *parts)
{
    scenefile_paths mentions = {0};
    scenefile_list_mentions(a, scene_file, &mentions);
    array_foreach (path, &mentions) {
        file_identity identity = identify(*path);
        if (identity.inode && !file_has_extension(*path, SCENEFILE_EXTENSION))
            *hash_map_slot(a, parts, &identity, sizeof identity) = parts;
    }
}

static bool is_only_a_part(const char *path, const hash_map *parts)
{
    file_identity identity = identify(path);
    /* A suite must not come to need assimp because such a file lies in it. */
    if (hash_map_get(parts, &identity, sizeof identity) || gltf_is_convertible(path))
        return true;
    if (file_has_extension(path, ".json"))
        return !file_has_extension(path, SCENEFILE_EXTENSION) && !shadertoy_is_export(path);
    return file_has_extension(path, ".glsl") && glsl_is_library(path);
}

static bool is_orphan(arena *a, const golden_names *files, const char *name)
{
    return file_has_extension(name, GOLDEN_SUFFIX) &&
           !golden_has_name(files,
                            arena_printf(a, "%.*s", (int)(strlen(name) - strlen(GOLDEN_SUFFIX)), name));
}

bool scenes_in_folder(arena *a, const char *folder, golden_names *scenes, golden_names *orphans,
                      tw_error *error)
{
    golden_names files = {0};
    if (!golden_list_files(a, folder, &files, error))
        return false;
    hash_map parts = {0};
    array_foreach (name, &files) {
        if (file_has_extension(*name, SCENEFILE_EXTENSION))
            note_parts(a, scenes_join(a, folder, *name), &parts);
        if (orphans && is_orphan(a, &files, *name))
            array_push(a, orphans, *name);
    }
    *scenes = (golden_names){0};
    array_foreach (name, &files) {
        if (scene_is_scene_file(*name) &&
            (golden_has_name(&files, arena_printf(a, "%s" GOLDEN_SUFFIX, *name)) ||
             !is_only_a_part(scenes_join(a, folder, *name), &parts)))
            array_push(a, scenes, *name);
    }
    return scenes->count ||
           error_set(error, "%s: holds no scene (.scene.json, .frag, .glsl, .gltf, .glb)", folder);
}

bool scenes_of_operands(arena *a, char **operands, golden_names *paths, tw_error *error)
{
    for (; *operands; operands++) {
        golden_names inside = {0};
        if (!scenes_is_folder(*operands))
            array_push(a, paths, *operands);
        else if (!scenes_in_folder(a, *operands, &inside, NULL, error))
            return false;
        array_foreach (name, &inside)
            array_push(a, paths, scenes_join(a, *operands, *name));
    }
    return true;
}
