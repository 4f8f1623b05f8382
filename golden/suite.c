/* Lists a folder with fts, filters the names by substring or fnmatch, and shards them round-robin. */
#include "golden/suite.h"

#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <stdio.h>
#include <stdlib.h>

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void golden_sort_names(golden_names *names)
{
    if (names->count)
        qsort(names->data, names->count, sizeof *names->data, compare_names);
}

static bool visit(arena *a, FTS *walk, FTSENT *entry, size_t root_length, golden_names *names,
                  tw_error *error)
{
    bool is_root = entry->fts_level == FTS_ROOTLEVEL;
    if (!is_root && entry->fts_name[0] == '.')
        return fts_set(walk, entry, FTS_SKIP) == 0;
    switch (entry->fts_info) {
    case FTS_D:
    case FTS_DP:
    case FTS_DC:
        return true;
    case FTS_DNR:
    case FTS_ERR:
    case FTS_NS:
        return error_set(error, "%s: cannot read: %s", entry->fts_path, strerror(entry->fts_errno));
    default:
        break;
    }
    if (is_root)
        return error_set(error, "%s: not a folder", entry->fts_path);
    /* A dangling link is listed too, so that its scene fails rather than vanishes. */
    const char *below = entry->fts_path + root_length;
    const char *name = arena_strdup(a, below + strspn(below, "/"));
    if (!name || !array_reserve(a, names, 1))
        return error_set(error, "%s: not enough memory", entry->fts_path);
    names->data[names->count++] = name;
    return true;
}

bool golden_list_files(arena *a, const char *folder, golden_names *names, tw_error *error)
{
    FTS *walk = fts_open((char *[]){(char *)folder, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    if (!walk)
        return error_set(error, "%s: cannot read: %s", folder, strerror(errno));
    bool ok = true;
    for (FTSENT *entry = fts_read(walk); ok && entry; entry = fts_read(walk))
        ok = visit(a, walk, entry, strlen(folder), names, error);
    fts_close(walk);
    golden_sort_names(names);
    return ok;
}

bool golden_has_name(const golden_names *names, const char *name)
{
    return names->count && bsearch(&name, names->data, names->count, sizeof *names->data, compare_names);
}

bool golden_parse_shard(const char *text, golden_selection *selection, tw_error *error)
{
    char shard[10], count[10], extra;
    if (sscanf(text, "%9[0-9]/%9[0-9]%c", shard, count, &extra) == 2) {
        selection->shard = strtoul(shard, NULL, 10);
        selection->shard_count = strtoul(count, NULL, 10);
        if (selection->shard >= 1 && selection->shard <= selection->shard_count)
            return true;
    }
    return error_set(error, "'%s' is not I/N with I from 1 to N, such as 1/4", text);
}

bool golden_passes_filters(const char *name, const golden_names *filters)
{
    array_foreach (filter, filters) {
        if (strstr(name, *filter) || fnmatch(*filter, name, 0) == 0)
            return true;
    }
    return !filters->count;
}

bool golden_is_in_shard(const golden_selection *selection, size_t index)
{
    return !selection->shard_count || index % selection->shard_count == selection->shard - 1;
}
