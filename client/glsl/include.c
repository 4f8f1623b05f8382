/* Resolves #include for shaderc's preprocessor, with #pragma once and limits on depth, count and size. The
 * preprocessor asks only for the files that its conditions leave in, so include guards work, and end a
 * cycle of includes. */
#include <unistd.h>

#include "base/os/file.h"
#include "client/glsl/token.h"
#include "client/glsl/unit.h"

static bool has_pragma_once(const char *text)
{
    for (glsl_token token = glsl_token_at(text); token.length; token = glsl_token_after(token)) {
        if (glsl_token_directive(token, "pragma").length &&
            glsl_token_is(glsl_token_after(glsl_token_after(token)), "once"))
            return true;
    }
    return false;
}

static bool is_among(const char *path, const char *const *others, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (file_is_same(path, others[i]))
            return true;
    }
    return false;
}

typedef struct included_file {
    glsl_source source;
    size_t size;
    bool is_once; /* it has #pragma once */
} included_file;

static included_file *read_file(glsl_includer *in, const char *path)
{
    glsl_unit *u = in->unit;
    array_push(&u->scratch, &in->opened, path);
    const char *text = glsl_read_source(u, (glsl_source){.path = path});
    if (!text)
        return NULL;
    included_file file = {.is_once = has_pragma_once(text)};
    bool came_by_another_name = file.is_once && is_among(path, in->opened.data, in->opened.count - 1);
    text_buffer written = {0};
    glsl_write_source(u, came_by_another_name ? "" : text, &written);
    text_append(&u->scratch, &written, "\n", 1);
    file.source = (glsl_source){path, written.data};
    file.size = written.count;
    return arena_copy(&u->scratch, &file, sizeof file);
}

/* The file's path, if it lies within the unit's boundary or within a folder of -I. */
static const char *follow(glsl_unit *u, const char *from, const char *name)
{
    const glsl_settings *settings = u->request->settings;
    const char *path = path_follow(&u->scratch, &u->boundary, from, name, u->error);
    for (size_t i = 0; !path && settings && i < settings->include_folders.count; i++) {
        path_boundary folder = {.anchor =
                                    arena_printf(&u->scratch, "%s/", settings->include_folders.items[i])};
        tw_error left_to_the_first;
        path = path_follow(&u->scratch, &folder, from, name, &left_to_the_first);
    }
    return path;
}

/* As in C, a file beside the one that includes it comes before those in the folders of -I. */
static const char *choose_start(glsl_unit *u, const char *name, const char *from)
{
    const glsl_settings *settings = u->request->settings;
    const char *start = from;
    for (size_t i = 0; access(path_beside(&u->scratch, start, name), F_OK) != 0; i++) {
        if (!settings || i == settings->include_folders.count)
            return from;
        start = arena_printf(&u->scratch, "%s/", settings->include_folders.items[i]);
    }
    return start;
}

static included_file *find_file(glsl_includer *in, const char *name, const char *from)
{
    glsl_unit *u = in->unit;
    name = glsl_without_file_scheme(name);
    from = choose_start(u, name, from);
    const char *key = path_beside(&u->scratch, from, name);
    included_file *file = hash_map_get(&in->files, key, strlen(key));
    if (!file) {
        const char *path = follow(u, from, name);
        file = *hash_map_slot(&u->scratch, &in->files, key, strlen(key)) = path ? read_file(in, path) : NULL;
    } else if (file->is_once) {
        file->source.text = "";
        file->size = 0;
    }
    return file;
}

static bool check_depth(const glsl_includer *in, const char *path, const char *name, size_t depth)
{
    if (depth <= GLSL_MAX_INCLUDE_DEPTH)
        return true;
    if (is_among(path, in->chain, COUNT_OF(in->chain)))
        return error_set(in->unit->error, "'%s' includes itself; give it a guard or #pragma once", name);
    return error_set(in->unit->error, "includes are nested more than the limit of %d deep",
                     GLSL_MAX_INCLUDE_DEPTH);
}

static bool count_include(glsl_includer *in, size_t size)
{
    in->size += size;
    if (++in->count > GLSL_MAX_INCLUDES)
        return error_set(in->unit->error, "files are included more than the limit of %d times",
                         GLSL_MAX_INCLUDES);
    /* A library's files come again and again, to be skipped by their guards. */
    return in->size <= TEXT_MAX_SIZE ||
           error_set(in->unit->error, "the included text passes the limit of %d MiB", TEXT_MAX_SIZE >> 20);
}

glsl_source glsl_include(glsl_includer *in, const char *name, const char *from, size_t depth)
{
    /* The preprocessor goes on after an error, and must find nothing more to do. */
    const included_file *file =
        in->failed ? NULL : find_file(in, name, depth > 1 ? in->chain[depth - 1] : from);
    in->failed = !file || !check_depth(in, file->source.path, name, depth) || !count_include(in, file->size);
    if (in->failed)
        return (glsl_source){0};
    in->chain[depth] = file->source.path;
    return file->source;
}
