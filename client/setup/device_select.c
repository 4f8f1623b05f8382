/* Translates a spelling into a device_choice for the Vulkan loader. A profile or a target reaches the driver
 * through a variable, which we set just while the device is being opened. */
#include "client/setup/device_select.h"

#include <stdlib.h>
#include <strings.h>

#include "base/os/file.h"
#include "client/setup/install.h"

/* The loader would pass over a manifest that it cannot read, and say only that it found no driver. */
static bool check_readable(const char *path, tw_error *error)
{
    arena scratch = {0};
    bool ok = file_read(&scratch, path, NULL, error);
    arena_free(&scratch);
    return ok;
}

/* What follows the prefix, or NULL. */
static const char *after(const char *prefix, const char *spelling)
{
    return strncmp(spelling, prefix, strlen(prefix)) == 0 ? spelling + strlen(prefix) : NULL;
}

static const char *named_profile(const char *spelling)
{
    return after("profile:", spelling);
}

const char *device_target(const char *spelling)
{
    return after("target:", spelling);
}

ir_profile_spelling device_profile(const char *spelling)
{
    ir_profile profile;
    tw_error reported_by_driver_open;
    return ir_profile_spell(ir_profile_choose(named_profile(spelling), &profile, &reported_by_driver_open)
                                ? &profile
                                : &ir_portable_profile);
}

static bool choose(const char *spelling, device_choice *choice, install_path *manifest, tw_error *error)
{
    const char *profile = named_profile(spelling);
    if (profile && !ir_profile_load(profile, &(ir_profile){0}, error))
        return error_wrap(error, "device '%s': ", spelling);
    if (device_target(spelling) && strcmp(spelling, DEVICE_SIMULATOR) != 0)
        return error_set(error, "device '%s': only gfx1100 has a simulator", spelling);
    if (profile || device_target(spelling) || strcasecmp(spelling, "tilewave") == 0) {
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

/* The setting holds for this device alone, not for one that is opened beside it. */
static device *open_with(const device_choice *choice, const char *variable, const char *value,
                         tw_error *error)
{
    char *saved = strdup(getenv(variable) ?: "");
    if (!saved) {
        error_format(error, "out of memory");
        return NULL;
    }
    setenv(variable, value, true);
    device *d = device_open(choice, error);
    setenv(variable, saved, true);
    free(saved);
    return d;
}

device *device_open_named(const char *spelling, const device_options *options, tw_error *error)
{
    device_choice choice = {0};
    install_path manifest;
    device_options own = *options;
    own.has_target |= device_target(spelling) != NULL;
    if (!device_configure(&own, error) || !choose(spelling, &choice, &manifest, error))
        return NULL;
    const char *profile = named_profile(spelling),
               *target = options->exact_math ? "gfx1100,exact-math" : "gfx1100";
    device *d = profile                   ? open_with(&choice, "TILEWAVE_PROFILE", profile, error)
                : device_target(spelling) ? open_with(&choice, "TILEWAVE_TARGET", target, error)
                                          : device_open(&choice, error);
    if (!d)
        error_prepend(error, "device '%s': ", spelling);
    return d;
}

bool device_is_tilewave(const device_info *info)
{
    return strcasestr(info->name, "tilewave");
}

void device_note_option_use(device_option_use *option_use, const char *spelling, const device_info *info)
{
    option_use->profile |= device_is_tilewave(info) && !named_profile(spelling);
    option_use->target |= device_target(spelling) != NULL;
    option_use->threads |= device_is_tilewave(info) || strstr(info->name, "llvmpipe");
}

bool device_check_option_use(const device_option_use *option_use, const device_options *options,
                             tw_error *error)
{
    if (options->profile && !option_use->profile)
        return error_set(error, "--profile %s would have no effect: it applies only to the device 'tilewave'",
                         options->profile);
    if ((options->exact_math || options->wave) && !option_use->target)
        return error_set(error,
                         "--exact-math and --wave would have no effect: they apply only to a GPU target");
    return !options->threads || option_use->threads ||
           error_set(error, "--threads would have no effect: it applies only to Tilewave and lavapipe");
}

device *device_open_sole(const char *spelling, const device_options *options, tw_error *error)
{
    device *d = device_open_named(spelling, options, error);
    if (!d)
        return NULL;
    device_option_use option_use = {0};
    device_note_option_use(&option_use, spelling, device_describe(d));
    if (device_check_option_use(&option_use, options, error))
        return d;
    device_close(d);
    return NULL;
}

bool device_declare_files(overwrite_check *check, const char *spelling, const device_options *options,
                          tw_error *error)
{
    const char *profile = named_profile(spelling);
    return device_declare_profile(check, options->profile, error) &&
           (!profile || device_declare_profile(check, profile, error)) &&
           (!file_has_extension(spelling, ".json") ||
            overwrite_add_input(check, spelling, "this is the driver's manifest", error));
}
