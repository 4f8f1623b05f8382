/* Adds to the sanitizer's findings what takes a second drawing: the unstable lines, and how many of each
 * finding's pixels show it. For those we draw on a profile that is as unforgiving as any GPU, and see which
 * pixels change. */
#include "golden/check/check.h"
#include "golden/classify.h"

static const char unforgiving[] = "pow_of_negative=nan,pow_zero_zero=nan,large_tanh=nan,after_discard=ends,"
                                  "angle_reduction=turns,mediump=fp16,"
                                  "mediump_integers=int16,quotient_by_zero=zero,remainder_by_zero=zero";

/* The others would only get the credit for their neighbours' changes. */
static bool is_changed_by_profiles(const finding *f)
{
    static const char *const kinds[] = {"large_argument", "derivative_after_discard", "mediump_overflow",
                                        "division_by_zero"};
    bool is_changed = strncmp(f->message, "pow ", strlen("pow ")) == 0;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        is_changed |= strcmp(f->kind, kinds[i]) == 0;
    return is_changed;
}

static bool draw_unforgivingly(arena *a, const char *path, render_settings options, const scene_frame *frame,
                               picture *drawn, tw_error *error)
{
    ir_profile_spelling own = device_profile(options.device);
    own.text[strcspn(own.text, ",")] = '\0';
    options.device = arena_printf(a, "profile:%s,%s", own.text, unforgiving);
    options.driver.profile = NULL;
    player p;
    bool ok =
        player_load(&p, path, &options.player, error) && render_once(&p, &options, frame, a, drawn, error);
    player_close(&p);
    return ok;
}

/* An undefined value is reported only once it has reached an output or a branch. */
static bool count_visible(observation *o, const char *path, const render_settings *options,
                          const scene_frame *frame, tw_error *error)
{
    picture other = {0};
    array_foreach (f, &o->findings) {
        if (f->has_pixel &&
            (strcmp(f->kind, "uninitialised") == 0 || strcmp(f->kind, "unwritten_varying") == 0))
            f->visible = f->count;
        if (!f->map || f->width != o->picture.width || f->height != o->picture.height ||
            !is_changed_by_profiles(f))
            continue;
        if (!other.pixels && !draw_unforgivingly(o->memory, path, *options, frame, &other, error))
            return false;
        uint64_t changed = 0;
        for (size_t i = 0; i < picture_pixel_count(&other); i++)
            changed += finding_covers(f, i) && golden_is_beyond_rounding(&o->picture, &other, i);
        f->visible = MAX(f->visible, changed);
    }
    return true;
}

bool check_scene(arena *a, const char *path, const render_settings *options, const frame_range *frames,
                 observation *o, tw_error *error)
{
    render_settings checked = *options, again = *options;
    checked.player.scene.picture.depth = again.player.scene.picture.depth = PICTURE_8_BITS;
    checked.first_frame = frames ? frames->first : 0;
    checked.later_frames = frames ? frames->last - frames->first : 0;
    again.player.is_quiet = true;
    again.player.scene.settings.asks_webgl = false;
    if (!observation_of_scene(a, path, &checked, NULL,
                              (observe_request){.checks = true, .maps_findings = true}, o, error))
        return false;
    scene_frame last = scene_frame_after(o->frame, checked.later_frames);
    bool ok =
        count_visible(o, path, &again, &last, error) && check_find_unstable(o, path, &again, &last, error);
    finding_sort(o->findings.data, o->findings.count);
    return ok;
}
