/* `tilewave compile` and `tilewave run` both exec a second program, tilewave-compiler. Only that program
 * links LLVM, so the other subcommands start without loading it. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/options/options.h"
#include "client/setup/install.h"

int cmd_compiler(int argc, char **argv)
{
    install_path compiler;
    tw_error error;
    if (!install_find_compiler(&compiler, &error))
        return process_fail(&error);
    char **words = calloc((size_t)argc + 2, sizeof *words);
    if (words) {
        words[0] = compiler.text;
        memcpy(words + 1, argv, (size_t)argc * sizeof *words);
        execv(compiler.text, words);
    }
    error_format(&error, "%s: cannot run: %s", compiler.text, strerror(errno));
    free(words);
    return process_fail(&error);
}
