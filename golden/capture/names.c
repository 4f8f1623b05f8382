/* Matches scenes to pictures by the longest common suffix of their paths, counted in whole names. Suppose
 * that a capture has pictures of /home/a/water/main.frag and /home/a/fire/main.frag. The scene
 * /ci/water/main.frag shares two names with the first and one with the second, so it gets the first. A tie
 * is broken by the hash of the scene's file. */
#include "golden/capture/names.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/os/file.h"
#include "base/text.h"
#include "golden/origin.h"
#include "golden/run/scenes.h"

enum {
    SAME_SCENE = INT_MAX /* as a likeness */
};

/* From the root, with no `..` among its folders. The file's own name stays, even if it is a link. */
static const char *absolute_path(arena *a, const char *path)
{
    const char *name = basename(path);
    char folder[PATH_MAX];
    bool exists = realpath(arena_printf(a, "%.*s.", (int)(name - path), path), folder);
    return scenes_join(a, exists ? folder : "/", name);
}

/* JSON holds only UTF-8, so any other byte becomes %XX. */
static const char *escape(arena *a, const char *path)
{
    text_buffer text = {0};
    for (size_t length; *path; path += MAX(length, 1)) {
        length = text_character_length(path);
        if (length)
            text_append(a, &text, path, length);
        else
            text_print(a, &text, "%%%02X", (unsigned char)*path);
    }
    return text.data;
}

/* Both are absolute, and `folder` ends with a slash. */
static const char *relative_path(arena *a, const char *folder, const char *path)
{
    size_t shared = 0;
    for (size_t i = 0; folder[i] && folder[i] == path[i]; i++)
        shared = folder[i] == '/' ? i + 1 : shared;
    path += shared;
    for (const char *slash = folder + shared; (slash = strchr(slash, '/')); slash++)
        path = arena_printf(a, "../%s", path);
    return path;
}

static const char *hash_text(arena *a, const char *text, size_t length)
{
    return arena_printf(a, "%016" PRIx64, hash_bytes(text, length));
}

static const char *hash_each_name(arena *a, const char *path)
{
    text_buffer hashed_path = {0};
    for (size_t length; *path == '/'; path += 1 + length) {
        length = strcspn(path + 1, "/");
        text_print(a, &hashed_path, "/%s", hash_text(a, path + 1, length));
    }
    return hashed_path.data;
}

capture_scenes capture_identify(arena *a, const char *folder, const golden_names *paths)
{
    const char *from = absolute_path(a, scenes_join(a, folder, ""));
    capture_scenes scenes = {0};
    array_foreach (given, paths) {
        const char *path = absolute_path(a, *given), *relative = relative_path(a, from, path);
        array_push(a, &scenes,
                   (capture_scene){hash_each_name(a, path), hash_text(a, relative, strlen(relative)),
                                   arena_printf(a, "%016" PRIx64, file_hash(path)), escape(a, path), path});
    }
    return scenes;
}

/* SAME_SCENE, or else how many names the two paths share, counting from the file's. */
static int likeness(const capture_scene *a, const capture_scene *b)
{
    if (strcmp(a->hashed_path, b->hashed_path) == 0 || strcmp(a->relative, b->relative) == 0)
        return SAME_SCENE;
    int names = 0;
    for (size_t i = strlen(a->hashed_path), k = strlen(b->hashed_path);
         i && k && a->hashed_path[i - 1] == b->hashed_path[k - 1]; i--, k--)
        names += a->hashed_path[i - 1] == '/';
    return names;
}

static bool is_listed(const capture_index *index, const char *name)
{
    array_foreach (entry, &index->entries) {
        if (strcasecmp(entry->picture, name) == 0) /* the folder may be copied to where case does not count */
            return true;
    }
    return false;
}

/* The picture outside the index whose name is the longest end of the scene's path, or NULL. */
static const char *find_unlisted(arena *a, const capture_index *index, const capture_scene *s)
{
    for (const char *slash = s->raw_path; slash; slash = strchr(slash + 1, '/')) {
        const char *name = arena_printf(a, "%s.png", slash + 1);
        if (access(scenes_join(a, index->folder, name), F_OK) == 0 && !is_listed(index, name))
            return name;
    }
    return NULL;
}

/* Whether a picture outside the index may be of a different scene with that file name. */
static bool may_be_of_another(const char *path, const picture *rendered)
{
    arena scratch = {0};
    picture old;
    tw_error ignored;
    const char *source = picture_read(&scratch, path, PICTURE_8_BITS, &old, &ignored)
                             ? golden_origin_fact(&old, GOLDEN_SOURCE)
                             : NULL;
    bool differs = source && strcmp(source, golden_origin_fact(rendered, GOLDEN_SOURCE)) != 0;
    arena_free(&scratch);
    return differs;
}

/* Whether another scene's path has the end of this one's that starts at `slash`. */
static bool is_ambiguous(const capture_scenes *scenes, const capture_scene *s, const char *slash)
{
    array_foreach (other, scenes) {
        if (file_has_extension(other->path, slash) && strcmp(other->path, s->path) != 0)
            return true;
    }
    return false;
}

static const char *choose_name(arena *a, const capture_index *index, const capture_scenes *scenes,
                               const capture_scene *s, const picture *rendered)
{
    const char *unlisted = find_unlisted(a, index, s);
    if (unlisted && strchr(unlisted, '/') &&
        !is_ambiguous(scenes, s,
                      arena_printf(a, "/%.*s", (int)(strlen(unlisted) - strlen(".png")), unlisted)))
        return escape(a, unlisted);
    for (const char *slash = strrchr(s->path, '/'); slash; slash = memrchr(s->path, '/', slash - s->path)) {
        const char *name = arena_printf(a, "%s.png", slash + 1);
        if (!is_ambiguous(scenes, s, slash) && !is_listed(index, name) &&
            !may_be_of_another(scenes_join(a, index->folder, name), rendered))
            return name;
    }
    /* Its whole path is the end of another's. */
    return arena_printf(a, "%s.%s.png", basename(s->path), hash_text(a, s->path, strlen(s->path)));
}

const char *capture_place_picture(arena *a, capture_index *index, const capture_scenes *scenes, size_t which,
                                  const picture *rendered)
{
    const capture_scene *s = &scenes->data[which];
    const char *name = NULL;
    size_t kept = 0;
    array_foreach (entry, &index->entries) {
        if (!name && likeness(&entry->of, s) == SAME_SCENE)
            name = entry->picture;
        else
            index->entries.data[kept++] = *entry;
    }
    index->entries.count = kept;
    if (!name)
        name = choose_name(a, index, scenes, s, rendered);
    array_push(a, &index->entries, (capture_entry){name, *s});
    return scenes_join(a, index->folder, name);
}

/* Whether one of the command's other scenes has a better claim to a picture. */
static bool is_claimed(const capture_entry *entry, const capture_scenes *scenes, int own_likeness)
{
    array_foreach (other, scenes) {
        if (likeness(&entry->of, other) > own_likeness)
            return true;
    }
    return false;
}

static int count_names(const char *path)
{
    int count = 1;
    for (; *path; path++)
        count += *path == '/';
    return count;
}

/* The most alike path wins. Among equals, that is the latest with the same file's bytes, or else the one
 * outside the index. Failing both, to pick one would be a guess. */
const char *capture_find_picture(arena *a, const capture_index *index, const capture_scenes *scenes,
                                 size_t which, tw_error *error)
{
    const capture_scene *s = &scenes->data[which];
    const char *unlisted = find_unlisted(a, index, s), *best = unlisted, *rival = NULL;
    int most = unlisted ? count_names(unlisted) : 0;
    bool is_settled = unlisted;
    array_foreach (entry, &index->entries) {
        int alike = likeness(&entry->of, s);
        bool is_sure = alike == SAME_SCENE || strcmp(entry->of.hash, s->hash) == 0;
        if (!alike || alike < most || (!is_sure && is_claimed(entry, scenes, alike)))
            continue;
        if (alike > most || is_sure) {
            best = entry->picture;
            rival = NULL;
            most = alike;
            is_settled = is_sure;
        } else if (!is_settled) {
            rival = entry->picture;
        }
    }
    if (!best)
        error_format(error, "the capture in %s has no picture of it", index->folder);
    else if (rival)
        error_format(error, "in the capture in %s, both %s and %s could be its picture; capture it again",
                     index->folder, best, rival);
    return best && !rival ? scenes_join(a, index->folder, best) : NULL;
}
