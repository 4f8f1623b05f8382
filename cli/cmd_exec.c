/* `tilewave exec` runs another program with Tilewave as its only Vulkan driver, by pointing the Vulkan
 * loader's environment variables at our manifest. */
#include <stdio.h>
#include <stdlib.h>

#include "base/os/supervise.h"
#include "base/os/use_mark.h"
#include "cli/commands.h"
#include "cli/options/device_options.h"
#include "client/setup/install.h"

static const option exec_options[] = {
    {"opengl", 0, NULL, option_read_flag, 0, "also send OpenGL to Tilewave, through Mesa's Zink"},
    {0},
};

/* A program may silently fall back on another renderer, and its tests would then pass for the wrong
 * reason. So we warn if it never used the driver. */
static int run_and_report_use(char *const *words)
{
    use_mark mark;
    tw_error error;
    bool has_mark = use_mark_create(&mark, &error);
    if (!has_mark)
        fprintf(stderr, "tilewave exec: cannot tell whether Tilewave gets used: %s\n", error.text);
    int status;
    bool has_run = supervise_run(words, &status, &error);
    bool is_unused = has_mark && !use_mark_finish(&mark);
    if (!has_run)
        return process_fail(&error);
    if (is_unused)
        fprintf(stderr, "tilewave exec: %s never used Tilewave: it created no Vulkan device on it\n",
                words[0]);
    return supervise_pass_on(status);
}

/* Zink is Mesa's OpenGL on Vulkan. It takes a device of the CPU type only when software is asked for, and
 * then needs no DRI3 from the X server. */
static void send_opengl_to_zink(void)
{
    setenv("__GLX_VENDOR_LIBRARY_NAME", "mesa", true);
    setenv("MESA_LOADER_DRIVER_OVERRIDE", "zink", true);
    setenv("GALLIUM_DRIVER", "zink", true);
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", true);
    setenv("LIBGL_KOPPER_DRI2", "1", true);
}

int cmd_exec(int argc, char **argv)
{
    device_options options = {0};
    bool sends_opengl = false;
    command_line line = {
        .usage = "[OPTION]... -- PROGRAM [ARGUMENT]...",
        .about = "Runs a program with Tilewave as its only Vulkan driver. The exit status is the program's.",
        .examples = "  tilewave exec -- vulkaninfo --summary\n"
                    "  tilewave exec --threads 4 -- ctest --test-dir build\n"
                    "  tilewave exec --opengl -- glxinfo -B\n",
        .groups = {{exec_options, &sends_opengl}, {device_option_table, &options}},
        .operand = "PROGRAM",
        .min_operands = 1,
        .max_operands = SIZE_MAX,
        .operand_ends_options = true};
    if (!options_parse(&line, argc, argv))
        return line.status;

    install_path manifest;
    tw_error error;
    if (!device_configure(&options, &error) || !install_find_manifest(&manifest, &error))
        return process_fail(&error);
    setenv("VK_ICD_FILENAMES", manifest.text, true);
    setenv("VK_DRIVER_FILES", manifest.text, true);
    setenv("TILEWAVE_ALLOW_WGPU", "1", false);
    if (sends_opengl)
        send_opengl_to_zink();
    return run_and_report_use(line.operands);
}
