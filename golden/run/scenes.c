/* Lists a folder in two passes. The first notes every file that a scene file mentions, by device and
 * inode. The second keeps the files that have a golden, and those that can be drawn and are not just a
 * part of another scene. */
#include "golden/run/scenes.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/hash.h"
#include "base/os/file.h"
#include "client/load/load.h"
#include "client/load/scenefile/scenefile.h"
#include "client/load/scenefile/testfile.h"
#include "client/load/shadertoy.h"

bool scenes_is_folder(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

const char *scenes_join(arena *a, const char *folder, const char *name)
{
    return arena_printf(a, "%s%s%s", folder, !*folder || file_has_extension(folder, "/") ? "" : "/", name);
}

golden_names scenes_join_all(arena *a, const char *folder, const golden_names *names)
{
    golden_names paths = {0};
    array_foreach (name, names)
        array_push(a, &paths, scenes_join(a, folder, *name));
    return paths;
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
    if (hash_map_get(parts, &identity, sizeof identity))
        return true;
    if (file_has_extension(path, ".json"))
        return !file_has_extension(path, SCENEFILE_EXTENSION) && !shadertoy_is_export(path);
    return file_has_extension(path, ".glsl") && glsl_is_library(path);
}

const char *scenes_name_of_golden(arena *a, const char *golden)
{
    return arena_printf(a, "%.*s", (int)(strlen(golden) - strlen(GOLDEN_SUFFIX)), golden);
}

const char *scenes_owner_of_golden(arena *a, const char *file)
{
    if (!file_has_extension(file, GOLDEN_SUFFIX) && !file_has_extension(file, GOLDEN_FLOAT_SUFFIX))
        return NULL;
    char *name = (char *)scenes_name_of_golden(a, file);
    while (!scene_is_scene_file(name)) {
        char *mark = strrchr(basename(name), '@');
        if (!mark)
            return NULL;
        *mark = '\0';
    }
    return name;
}

static bool holds_no_scene(const char *folder, tw_error *error)
{
    return error_set(error, "%s: holds no scene (.scene.json, .frag, .glsl, .gltf, .glb)", folder);
}

static bool list_folder(arena *a, const char *folder, scene_listing *listing, tw_error *error)
{
    *listing = (scene_listing){.folder = folder};
    golden_names files = {0};
    if (!golden_list_files(a, folder, &files, error))
        return false;
    hash_map parts = {0}, owners = {0};
    array_foreach (name, &files) {
        if (file_has_extension(*name, SCENEFILE_EXTENSION))
            note_parts(a, scenes_join(a, folder, *name), &parts);
        const char *owner = scenes_owner_of_golden(a, *name);
        if (owner) {
            array_push(a, &listing->goldens, *name);
            *hash_map_slot(a, &owners, owner, strlen(owner)) = listing;
        }
    }
    array_foreach (name, &files) {
        if (!scene_is_scene_file(*name))
            continue;
        if (file_has_extension(*name, TESTFILE_PROGRAM_EXTENSION))
            array_push(a, &listing->programs, *name);
        else if (hash_map_get(&owners, *name, strlen(*name)))
            array_push(a, &listing->scenes, *name);
        else if (!is_only_a_part(scenes_join(a, folder, *name), &parts))
            array_push(a, scene_must_be_named(*name) ? &listing->unlisted_models : &listing->scenes, *name);
    }
    return true;
}

static void list_goldens_of(arena *a, const char *name, scene_listing *listing)
{
    DIR *folder = opendir(*listing->folder ? listing->folder : ".");
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        if (strcmp(scenes_owner_of_golden(a, entry->d_name) ?: "", name) == 0)
            array_push(a, &listing->goldens, arena_strdup(a, entry->d_name));
    }
    if (folder)
        closedir(folder);
    golden_sort_names(&listing->goldens);
}

static bool list_file(arena *a, const char *path, scene_listing *listing, tw_error *error)
{
    const char *name = basename(path);
    *listing = (scene_listing){.folder = arena_printf(a, "%.*s", (int)(name - path), path)};
    struct stat info;
    bool exists = lstat(path, &info) == 0;
    int cause = errno;
    if (scene_is_scene_file(path))
        list_goldens_of(a, name, listing);
    if (!exists && !listing->goldens.count)
        return error_set(error, "%s: cannot read: %s", path, strerror(cause));
    if (!scene_is_scene_file(path))
        return error_set(error, "%s: not a folder, nor a kind of file that is a scene", path);
    if (exists)
        array_push(
            a, file_has_extension(name, TESTFILE_PROGRAM_EXTENSION) ? &listing->programs : &listing->scenes,
            name);
    return true;
}

bool scenes_list(arena *a, const char *path, scene_listing *listing, tw_error *error)
{
    if (!scenes_is_folder(path))
        return list_file(a, path, listing, error);
    if (!list_folder(a, path, listing, error))
        return false;
    array_foreach (name, &listing->unlisted_models) {
        const char *model = scenes_join(a, path, *name);
        fprintf(stderr, "%s: not tested until it has a golden; to add it, run: tilewave test '%s' --update\n",
                model, model);
    }
    return listing->scenes.count || listing->programs.count || listing->goldens.count ||
           holds_no_scene(path, error);
}

static bool add_folder(arena *a, const char *folder, golden_names *paths, tw_error *error)
{
    scene_listing listing;
    if (!list_folder(a, folder, &listing, error))
        return false;
    array_foreach (name, &listing.unlisted_models)
        fprintf(stderr, "%s: left out, since it has no golden; name it to include it\n",
                scenes_join(a, folder, *name));
    array_foreach (name, &listing.scenes)
        array_push(a, paths, scenes_join(a, folder, *name));
    return listing.scenes.count || holds_no_scene(folder, error);
}

bool scenes_of_operands(arena *a, char **operands, golden_names *paths, tw_error *error)
{
    for (; *operands; operands++) {
        if (!scenes_is_folder(*operands))
            array_push(a, paths, *operands);
        else if (!add_folder(a, *operands, paths, error))
            return false;
    }
    return true;
}
