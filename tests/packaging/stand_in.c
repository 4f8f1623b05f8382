/* Keeps the stand-ins as executable files in the scratch folder's bin/. */
#include "tests/packaging/stand_in.h"

#include <sys/stat.h>
#include <unistd.h>

void write_stand_in(const char *name, const char *script)
{
    const char *path = format("bin/%s", name);
    write_text(path, format("#!/bin/sh\n%s\n", script));
    assert_int_equal(chmod(path, 0755), 0);
}

const char *stand_in_path(void)
{
    return format("PATH=%s/bin:/usr/bin:/bin", getcwd((char[4096]){0}, 4096));
}
