/* The keys that say how something is drawn and tested, which scene files, suite files and program files
 * share. */
#include <math.h>

#include "client/load/scenefile/reader.h"
#include "ir/profile/profile.h"

enum {
    MAX_TIMES = 1000
};

static void check_version(doc_value root, const char *kind)
{
    doc_value version = doc_member(root, "version");
    if (!version.json)
        doc_fail(root, "'version' is missing; start the file with \"version\": %d", SCENEFILE_VERSION);
    if (doc_unsigned(version, 0) != SCENEFILE_VERSION)
        doc_fail(version, "this Tilewave reads version %d of %s, not %u", SCENEFILE_VERSION, kind,
                 doc_unsigned(version, 0));
}

/* A newer file's keys are not mistakes, but a misspelt `version` is. */
void scenefile_check_top(doc_value root, const char *kind, const char *keys)
{
    if (doc_member(root, "version").json)
        check_version(root, kind);
    scenefile_check_keys(root, keys);
    check_version(root, kind);
}

static void read_tolerance(doc_value tolerance, scene_test_settings *settings)
{
    if (!json_is_object(tolerance.json))
        doc_fail(tolerance, "expected an object, such as {\"levels\": 2, \"pixels\": 10}");
    scenefile_check_keys(tolerance, "levels pixels flip");
    doc_value levels = doc_member(tolerance, "levels"), pixels = doc_member(tolerance, "pixels"),
              flip = doc_member(tolerance, "flip");
    settings->tolerated_levels = doc_unsigned(levels, 0);
    settings->tolerated_pixels = doc_unsigned(pixels, 0);
    settings->tolerated_flip = doc_number(flip, 0);
    settings->has_flip_alone = flip.json && !levels.json && !pixels.json;
    if (settings->tolerated_levels >= UINT8_MAX)
        doc_fail(levels, "every picture would pass; expected less than 255");
    if (flip.json && (settings->tolerated_flip <= 0 || settings->tolerated_flip >= 1))
        doc_fail(flip, "expected a mean FLIP error above 0 and below 1, such as 0.01");
}

static void read_ignored(arena *a, doc_value list, scene_test_settings *settings)
{
    memset(&settings->ignored, 0, sizeof settings->ignored);
    for (size_t i = 0; i < doc_length(list); i++) {
        doc_value box = doc_item(list, i);
        if (json_array_size(box.json) != 4)
            doc_fail(box, "expected [X, Y, WIDTH, HEIGHT], in pixels from the top left");
        scene_region region = {doc_unsigned(doc_item(box, 0), 0), doc_unsigned(doc_item(box, 1), 0),
                               doc_unsigned(doc_item(box, 2), 0), doc_unsigned(doc_item(box, 3), 0)};
        array_push(a, &settings->ignored, region);
    }
}

static double read_time(doc_value time)
{
    if (!isfinite((float)doc_number(time, 0)))
        doc_fail(time, "expected a number that fits a float");
    return doc_number(time, 0);
}

static void read_times(arena *a, doc_value time, doc_value list, scene_test_settings *settings)
{
    memset(&settings->times, 0, sizeof settings->times);
    if (list.json && (!doc_length(list) || doc_length(list) > MAX_TIMES))
        doc_fail(list, "expected from 1 to %d times", MAX_TIMES);
    for (size_t i = 0; i < doc_length(list); i++) {
        double seconds = read_time(doc_item(list, i));
        array_foreach (earlier, &settings->times) {
            if ((float)*earlier == (float)seconds)
                doc_fail(doc_item(list, i), "this time is listed twice");
        }
        array_push(a, &settings->times, seconds);
    }
    settings->time = list.json ? settings->times.data[0] : read_time(time);
    settings->has_time = true;
}

/* Only a built-in's name will do, since it becomes part of a golden's name. */
static void read_profiles(arena *a, doc_value list, scene_test_settings *settings)
{
    const char *names = "";
    for (size_t i = 0; ir_profile_builtin_name(i); i++)
        names = scenefile_add_word(list, names, ir_profile_builtin_name(i));
    memset(&settings->profiles, 0, sizeof settings->profiles);
    for (size_t i = 0; i < doc_length(list); i++) {
        const char *name = ir_profile_builtin_name(scenefile_choice(doc_item(list, i), names, 0));
        array_foreach (earlier, &settings->profiles) {
            if (*earlier == name)
                doc_fail(doc_item(list, i), "this profile is listed twice");
        }
        array_push(a, &settings->profiles, name);
    }
}

void scenefile_read_test_settings(arena *a, doc_value root, scene_test_settings *settings)
{
    doc_value samples = doc_member(root, "samples"), time = doc_member(root, "time"),
              times = doc_member(root, "times");
    doc_value profiles = doc_member(root, "profiles"), tolerance = doc_member(root, "tolerance"),
              ignored = doc_member(root, "ignore");
    scenefile_size(doc_member(root, "size"), &settings->width, &settings->height);
    settings->samples = doc_unsigned(samples, settings->samples);
    if (samples.json && settings->samples != 1 && settings->samples != 4)
        doc_fail(samples, "expected 1 or 4");
    if (times.json)
        scenefile_refuse_keys(root, "time", "times");
    if (time.json || times.json)
        read_times(a, time, times, settings);
    if (profiles.json)
        read_profiles(a, profiles, settings);
    if (tolerance.json)
        read_tolerance(tolerance, settings);
    if (ignored.json)
        read_ignored(a, ignored, settings);
}
