/* A saved picture has a suffix of its own, since a report's folder may lie inside the suite. */
#include "golden/run/actual.h"

#include <stdio.h>
#include <unistd.h>

#include "base/os/file.h"
#include "golden/run/scenes.h"

const char *actual_path(arena *a, const char *report, const char *golden)
{
    return arena_printf(a, "%s.actual%s", scenes_join(a, report, scenes_name_of_golden(a, golden)),
                        strrchr(golden, '.'));
}

void actual_save(golden_verdict *v, const char *path)
{
    tw_error error;
    if (v->status < GOLDEN_FAILED || !v->actual.pixels)
        unlink(path);
    else if (!file_make_parent(path, &error) || !picture_write(path, &v->actual, &error))
        fprintf(stderr, "%s\n", error.text);
}

void actual_accept(arena *scratch, golden_verdict *v, const char *path, const char *golden)
{
    bool ok = picture_read(scratch, path, PICTURE_FILE_DEPTH, &v->actual, &v->message) &&
              picture_write(golden, &v->actual, &v->message);
    v->status = ok ? GOLDEN_UPDATED : GOLDEN_BROKEN;
}
