/* tilewave exec: becomes another program, with Tilewave as its only Vulkan driver. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/driver.h"
#include "cli/install.h"

int cmd_exec(int argc, char **argv)
{
    driver_options options = {0};
    command_line line = {
        .usage = "[OPTION]... -- PROGRAM [ARGUMENT]...",
        .about = "Runs a program with Tilewave as its only Vulkan driver. The exit status is the program's.",
        .examples = "  tilewave exec -- vulkaninfo --summary\n"
                    "  tilewave exec --threads 4 -- ctest --test-dir build\n",
        .groups = {{driver_option_table, &options}},
        .operand = "PROGRAM",
        .min_operands = 1,
        .max_operands = SIZE_MAX,
        .operand_ends_options = true};
    if (!options_parse(&line, argc, argv))
        return line.status;

    install_path manifest;
    tw_error error;
    if (!driver_configure(&options, &error) || !install_find_manifest(&manifest, &error))
        return options_fail(&error);
    setenv("VK_ICD_FILENAMES", manifest.text, true);
    setenv("VK_DRIVER_FILES", manifest.text, true);
    execvp(line.operands[0], line.operands);
    error_format(&error, "%s: cannot run: %s", line.operands[0], strerror(errno));
    return options_fail(&error);
}
