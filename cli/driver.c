/* What --device means. */
#include "cli/driver.h"

#include <stdlib.h>
#include <strings.h>

#include "base/file.h"
#include "cli/install.h"
#include "ir/profile.h"

/* The loader would pass over a manifest that it cannot read, and say only that it found no driver. */
static bool check_readable(const char *path, tw_error *error)
{
    arena scratch = {0};
    bool ok = file_read(&scratch, path, NULL, error);
    arena_free(&scratch);
    return ok;
}

static bool choose(const char *spelling, device_choice *choice, install_path *manifest, tw_error *error)
{
    static const char profile_prefix[] = "profile:";
    bool is_profile = strncmp(spelling, profile_prefix, strlen(profile_prefix)) == 0;
    if (is_profile && !ir_profile_load(spelling + strlen(profile_prefix), &(ir_profile){0}, error))
        return error_wrap(error, "device '%s': ", spelling);
    if (is_profile)
        setenv("TILEWAVE_PROFILE", spelling + strlen(profile_prefix), true);
    if (is_profile || strcasecmp(spelling, "tilewave") == 0) {
        choice->manifest = manifest->text;
        return install_find_manifest(manifest, error);
    }
    if (file_has_extension(spelling, ".json")) {
        choice->manifest = realpath(spelling, manifest->text) ? manifest->text : spelling;
        return check_readable(spelling, error);
    }
    choice->hardware = strcmp(spelling, "gpu") == 0;
    if (!choice->hardware) /* lavapipe's device goes by the name of its rasterizer */
        choice->name_part = strcasecmp(spelling, "lavapipe") == 0 ? "llvmpipe" : spelling;
    return true;
}

device *driver_open(const char *spelling, const driver_options *options, tw_error *error)
{
    device_choice choice = {0};
    install_path manifest;
    if (!driver_configure(options, error) || !choose(spelling, &choice, &manifest, error))
        return NULL;
    device *d = device_open(&choice, error);
    if (!d)
        error_prepend(error, "device '%s': ", spelling);
    return d;
}
