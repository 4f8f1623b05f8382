/* Searches relative to /proc/self/exe, so that an installed tree can be moved. */
#include "client/setup/install.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

static bool find(const char *name, const char *installed, const char *what, install_path *path,
                 tw_error *error)
{
    char folder[PATH_MAX], candidate[2 * PATH_MAX];
    if (!realpath("/proc/self/exe", folder))
        return error_set(error, "tilewave: cannot find its own executable: %s", strerror(errno));
    *strrchr(folder, '/') = '\0';
    /* tilewave-compiler goes by way of the command's folder. */
    const char *const places[][2] = {{".", "."}, {".", installed}, {INSTALL_COMMAND_FOLDER, installed}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        snprintf(candidate, sizeof candidate, "%s/%s/%s/%s", folder, places[i][0], places[i][1], name);
        if (realpath(candidate, path->text))
            return true;
    }
    return error_set(error, "tilewave: cannot find %s: there is no '%s' in %s or in %s/%s", what, name,
                     folder, folder, installed);
}

bool install_find_manifest(install_path *path, tw_error *error)
{
    return find("tilewave_icd.json", INSTALL_DATA_FOLDER, "the Tilewave driver", path, error);
}

bool install_find_scenes(install_path *path, tw_error *error)
{
    return find("scenes", INSTALL_DATA_FOLDER, "the demo scenes", path, error);
}

bool install_find_compiler(install_path *path, tw_error *error)
{
    return find("tilewave-compiler", INSTALL_PROGRAM_FOLDER, "the shader compiler", path, error);
}
