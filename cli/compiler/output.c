/* Writes a result atomically to its file, or directly to standard output. */
#include "cli/compiler/output.h"

#include <errno.h>
#include <stdio.h>

#include "base/os/file.h"

bool compiler_blame_shader(const char *shader, tw_error *error)
{
    size_t length = strlen(shader);
    if (strncmp(error->text, shader, length) != 0 || error->text[length] != ':')
        error_prepend(error, "%s: ", shader);
    return false;
}

bool compiler_declare_output(overwrite_check *check, const char *output, tw_error *error)
{
    return !output || strcmp(output, "-") == 0 || overwrite_add_output(check, output, error);
}

bool compiler_write_output(const char *output, const void *data, size_t size, tw_error *error)
{
    if (output && strcmp(output, "-") != 0)
        return file_write(output, data, size, error);
    if (fwrite(data, 1, size, stdout) == size && fflush(stdout) == 0)
        return true;
    clearerr(stdout); /* so that it is reported once */
    return error_set(error, "tilewave: cannot write to standard output: %s", strerror(errno));
}
