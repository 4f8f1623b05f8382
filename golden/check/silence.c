/* A comment is looked for in the finding's line, and in the line above if that holds nothing else. A pattern
 * is matched against the finding as it is printed. */
#include <fnmatch.h>

#include "base/os/file.h"
#include "client/explain/sources.h"
#include "golden/check/check.h"

static const char marker[] = "tilewave-ignore";

/* The marker may have kinds after it, as in `tilewave-ignore: domain, nan`. */
static bool is_marked(const char *text, const char *kind)
{
    const char *at = strstr(text, marker);
    if (!at || at[strlen(marker)] != ':')
        return at;
    for (at += strlen(marker) + 1; *(at += strspn(at, " ,\t")); at += strcspn(at, " ,\t")) {
        if (strcspn(at, " ,\t*") == strlen(kind) && strncmp(at, kind, strlen(kind)) == 0)
            return true;
    }
    return false;
}

static bool has_comment(observation *o, const char *file, uint32_t line, const char *kind)
{
    const char *above = line ? sources_line(o, file, line - 1) : "";
    return is_marked(sources_line(o, file, line), kind) || (above[0] == '/' && is_marked(above, kind));
}

static bool is_silenced(observation *o, const finding *f, const glsl_strings *patterns)
{
    const char *text = finding_describe(o->memory, f);
    array_foreach (pattern, patterns) {
        if (strstr(text, *pattern) || fnmatch(arena_printf(o->memory, "*%s*", *pattern), text, 0) == 0)
            return true;
    }
    return f->line && (has_comment(o, f->file, f->line, f->kind) ||
                       (f->other_file && has_comment(o, f->other_file, f->other_line, f->kind)));
}

bool check_silence(observation *o, const char *file, tw_error *error)
{
    char *text = file ? file_read_text(o->memory, file, error) : NULL;
    if (file && !text)
        return false;
    glsl_strings patterns = {0};
    for (char *line; (line = strsep(&text, "\n"));) {
        line += strspn(line, " \t");
        for (size_t end = strlen(line); end && strchr(" \t\r", line[end - 1]);)
            line[--end] = '\0';
        if (*line && *line != '#')
            array_push(o->memory, &patterns, line);
    }
    size_t kept = 0;
    array_foreach (f, &o->findings) {
        if (!is_silenced(o, f, &patterns))
            o->findings.data[kept++] = *f;
    }
    o->findings.count = kept;
    return true;
}
