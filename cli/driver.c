/* What --device, --profile and --threads mean. */
#include "cli/driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "base/file.h"
#include "base/thread.h"
#include "cli/install.h"

static bool check_profile(const char *name, tw_error *error)
{
    return strcmp(name, "portable") == 0 || error_set(error, "the only profile so far is 'portable'");
}

static bool read_profile(const char *value, void *field, tw_error *error)
{
    return check_profile(value, error) && option_read_text(value, field, error);
}

static bool read_threads(const char *value, void *field, tw_error *error)
{
    return (option_read_count(value, field, error) && *(uint32_t *)field <= THREAD_MAX_COUNT) ||
           error_set(error, "expected a whole number from 1 to %d", THREAD_MAX_COUNT);
}

const option driver_option_table[] = {
    {"profile", 0, "NAME", read_profile, offsetof(driver_options, profile),
     "the GPU that Tilewave behaves as (portable)"},
    {"threads", 0, "N", read_threads, offsetof(driver_options, threads),
     "threads to render with (default: one a CPU)"},
    {0},
};

bool driver_configure(const driver_options *options, tw_error *error)
{
    if (options->profile)
        setenv("TILEWAVE_PROFILE", options->profile, true);
    if (options->threads) {
        char count[16];
        snprintf(count, sizeof count, "%u", options->threads);
        setenv("TILEWAVE_THREADS", count, true);
        setenv("LP_NUM_THREADS", count, true);
    }
    const char *profile = getenv("TILEWAVE_PROFILE");
    if (profile && *profile && !check_profile(profile, error))
        return error_wrap(error, "TILEWAVE_PROFILE '%s': ", profile);
    return thread_default_count(error) > 0;
}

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
    if (is_profile && !check_profile(spelling + strlen(profile_prefix), error))
        return error_wrap(error, "device '%s': ", spelling);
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
