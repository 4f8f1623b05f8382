/* Finds and reads the files that a shader includes. The preprocessor asks only for those that its conditions
 * leave in, so guards work, and a cycle that has them ends by itself. */
#include "base/file.h"
#include "demo/glsl/token.h"
#include "demo/glsl/unit.h"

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

static bool was_opened(glsl_includer *in, const char *path)
{
    array_foreach (other, &in->opened) {
        if (strcmp(*other, path) == 0)
            return true;
    }
    array_push(&in->unit->scratch, &in->opened, path);
    return false;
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

static bool count_include(glsl_includer *in, const char *text)
{
    in->size += strlen(text);
    if (++in->count > GLSL_MAX_INCLUDES)
        return error_set(in->unit->error, "files are included more than the limit of %d times",
                         GLSL_MAX_INCLUDES);
    /* A library's files come again and again, to be skipped by their guards. */
    return in->size <= TEXT_MAX_SIZE ||
           error_set(in->unit->error, "the included text passes the limit of %d MiB", TEXT_MAX_SIZE >> 20);
}

glsl_source glsl_include(glsl_includer *in, const char *name, const char *from, size_t depth)
{
    glsl_unit *u = in->unit;
    const char *path =
        path_follow(&u->scratch, &u->fence, depth > 1 ? in->chain[depth - 1] : from, name, u->error);
    if (!path || !check_depth(in, path, name, depth))
        return (glsl_source){0};
    in->chain[depth] = path;
    bool is_repeated = was_opened(in, path);
    const char *text = glsl_read_source(u, (glsl_source){.path = path});
    if (!text || !count_include(in, text))
        return (glsl_source){0};
    if (has_pragma_once(text) && (is_repeated || is_among(path, in->opened.data, in->opened.count - 1)))
        text = "";
    text_buffer written = {0};
    glsl_write_source(u, text, &written);
    text_append(&u->scratch, &written, "\n", 1);
    return (glsl_source){path, written.data};
}
