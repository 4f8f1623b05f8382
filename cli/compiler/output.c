#include "cli/compiler/output.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/file.h"

bool compiler_blame_shader(const char *shader, tw_error *error)
{
    size_t length = strlen(shader);
    if (strncmp(error->text, shader, length) != 0 || error->text[length] != ':')
        error_prepend(error, "%s: ", shader);
    return false;
}

bool compiler_check_output(const char *shader, const char *output, tw_error *error)
{
    struct stat read, written;
    bool same = output && stat(shader, &read) == 0 && stat(output, &written) == 0 && S_ISREG(read.st_mode) &&
                read.st_dev == written.st_dev && read.st_ino == written.st_ino;
    return !same || error_set(error, "%s: this is the shader, so it cannot be the output", output);
}

bool compiler_write_output(const char *output, const void *data, size_t size, tw_error *error)
{
    if (output && strcmp(output, "-") != 0)
        return file_write(output, data, size, error);
    return (fwrite(data, 1, size, stdout) == size && fflush(stdout) == 0) ||
           error_set(error, "tilewave: cannot write to standard output: %s", strerror(errno));
}
