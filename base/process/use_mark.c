/* Creates the mark with mkstemp, publishes its path as TILEWAVE_USE_MARK, and touches it with utimensat. */
#include "base/process/use_mark.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/os/file.h"

static void touch(const char *path)
{
    if (path && *path)
        utimensat(AT_FDCWD, path, NULL, AT_SYMLINK_NOFOLLOW);
}

bool use_mark_create(use_mark *mark, tw_error *error)
{
    const char *folder = file_temporary_folder();
    snprintf(mark->path, sizeof mark->path, "%s/tilewave-used-XXXXXX", folder);
    int fd = mkstemp(mark->path);
    if (fd < 0)
        return error_set(error, "%s: cannot create a file: %s", folder, strerror(errno));
    fchmod(fd, 0622); /* the program may go on as another user */
    futimens(fd, (struct timespec[2]){0});
    close(fd);
    mark->outer = strdup(config_read().use_mark);
    setenv("TILEWAVE_USE_MARK", mark->path, true);
    return true;
}

/* If the program has deleted the mark, we cannot tell, and assume that the driver was used. */
bool use_mark_finish(use_mark *mark)
{
    struct stat status;
    bool is_touched = stat(mark->path, &status) != 0 || status.st_mtime != 0;
    unlink(mark->path);
    if (is_touched)
        touch(mark->outer);
    free(mark->outer);
    return is_touched;
}

void use_mark_touch(const tw_config *config)
{
    touch(config->use_mark);
}
