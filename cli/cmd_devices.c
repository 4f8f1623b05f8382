/* `tilewave devices` lists the Vulkan devices that --device can name: Tilewave first, and then the
 * installed ones. */
#include <stdio.h>

#include "cli/commands.h"
#include "cli/options/options.h"
#include "client/setup/device_select.h"
#include "client/setup/install.h"

/* Prints the devices of our own driver or, without a manifest, the other installed ones. */
static bool print_devices(const char *manifest, bool has_own, size_t *printed, tw_error *error)
{
    arena memory = {0};
    device_info *infos;
    uint32_t count;
    bool ok = device_list(&memory, manifest, &infos, &count, error);
    for (uint32_t i = 0; ok && i < count; i++) {
        const char *name = infos[i].name;
        if (!manifest && has_own && strncmp(name, "Tilewave", strlen("Tilewave")) == 0)
            continue;
        if (!(*printed)++)
            printf("%-12s %-14s %-9s %s\n", "DEVICE", "KIND", "VULKAN", "NAME");
        int first_word = (int)strcspn(name, " ");
        printf("%-12.*s %-14s %-9s %s\n", first_word, manifest ? "tilewave" : name, infos[i].kind,
               infos[i].vulkan_version, name);
    }
    arena_free(&memory);
    return ok;
}

int cmd_devices(int argc, char **argv)
{
    command_line line = {
        .usage = "",
        .about = "Lists Tilewave and the installed Vulkan devices. --device takes any part of a name.",
        .examples = "  tilewave devices\n"};
    if (!options_parse(&line, argc, argv))
        return line.status;

    install_path manifest;
    tw_error error;
    size_t printed = 0;
    bool has_own = install_find_manifest(&manifest, &error);
    if (has_own && !(device_configure(&(device_options){0}, &error) &&
                     print_devices(manifest.text, true, &printed, &error)))
        return process_fail(&error);
    /* Having no other driver is no failure. */
    if (!print_devices(NULL, has_own, &printed, &error) && !printed) {
        error_prepend(&error, "tilewave: ");
        return process_fail(&error);
    }
    return STATUS_DONE;
}
