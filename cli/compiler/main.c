/* tilewave-compiler: the subcommands that need LLVM. `tilewave` hands its arguments over to this program. */
#include <stdio.h>

#include "base/process/process.h"
#include "cli/compiler/commands.h"
#include "cli/options/options.h"

int main(int argc, char **argv)
{
    process_set_signals();
    if (argc >= 2 && strcmp(argv[1], "compile") == 0)
        return process_finish(compiler_compile(argc - 1, argv + 1));
    if (argc >= 2 && strcmp(argv[1], "run") == 0)
        return process_finish(compiler_run(argc - 1, argv + 1));
    fputs("tilewave-compiler: this program is run by 'tilewave compile' and 'tilewave run'\n", stderr);
    return STATUS_BAD_INPUT;
}
