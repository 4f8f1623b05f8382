/* Explains a difference in two ways. We render the scene under the sanitizer, and keep the findings whose
 * pixels overlap the real differences. Between two profiles we also do an ablation: we change one trait at
 * a time, render again, and count the differing pixels that change with it. */
#include "golden/capture/explain.h"

#include <stdlib.h>

#include "base/process/process.h"
#include "golden/check/check.h"

typedef struct explainer {
    arena *arena;
    const char *path;
    render_settings options;
    const golden_verdict *verdict;
    FILE *text;
    json_t *findings, *traits, *minor_traits;
    tw_error *error;
} explainer;

typedef struct trait_effect {
    ir_profile_trait trait;
    size_t pixels, slight_pixels; /* those that are really different, and the other differing ones */
} trait_effect;

static bool is_real(const explainer *e, size_t pixel)
{
    return e->verdict->kinds.of_pixel[pixel] == GOLDEN_REAL;
}

static size_t count_covered(const explainer *e, const finding *f)
{
    size_t count = 0;
    for (size_t i = 0; i < picture_pixel_count(&e->verdict->actual); i++)
        count += is_real(e, i) && finding_covers(f, i);
    return count;
}

/* A finding in a vertex shader, or in a pass of another size, cannot be matched to the picture's pixels.
 * It may still be the cause, so it is listed as "perhaps". */
static bool add_finding(explainer *e, finding f)
{
    bool is_placed = f.map && f.width == e->verdict->actual.width && f.height == e->verdict->actual.height;
    size_t covered = is_placed ? count_covered(e, &f) : 0;
    if (is_placed && !covered)
        return true;
    const char *description = finding_describe(e->arena, &f);
    if (!description)
        return false;
    if (is_placed)
        fprintf(e->text, "on %zu of them: %s\n", covered, description);
    else
        fprintf(e->text, "perhaps: %s\n", description);
    f.map = NULL;
    json_t *object = finding_to_json(&f);
    json_object_set_new(object, "really_different_pixels",
                        is_placed ? json_integer((json_int_t)covered) : json_null());
    return json_array_append_new(e->findings, object) == 0;
}

static int add_findings(void *context, arena *a)
{
    explainer *e = context;
    observation o;
    bool ok = check_scene(a, e->path, &e->options, NULL, &o, e->error);
    for (size_t i = 0; ok && i < o.findings.count; i++)
        ok = add_finding(e, o.findings.data[i]) || error_set(e->error, "out of memory");
    observation_end(&o);
    return ok ? STATUS_DONE : STATUS_BAD_INPUT;
}

static bool differs_at(const picture *first, const picture *second, size_t pixel)
{
    return memcmp(&first->pixels[4 * pixel], &second->pixels[4 * pixel], 4) != 0;
}

/* Counts the differing pixels that change from `before`, the picture under `base`, when one trait of
 * that profile becomes the other's. */
static bool try_trait(const explainer *e, ir_profile base, const picture *before, const ir_profile *other,
                      trait_effect *effect, tw_error *error)
{
    base.values[effect->trait] = other->values[effect->trait];
    char spelling[sizeof "profile:" + sizeof(ir_profile_spelling)];
    snprintf(spelling, sizeof spelling, "profile:%s", ir_profile_spell(&base).text);
    arena scratch = {0};
    golden_renderer s = {0};
    picture after;
    bool ok = golden_renderer_open(&s, spelling, &e->options.driver, error) &&
              golden_render_scene(&s, e->path, &e->options.player, &scratch, &after, NULL, error);
    for (size_t i = 0; ok && i < picture_pixel_count(before); i++) {
        if (is_real(e, i))
            effect->pixels += golden_is_beyond_rounding(before, &after, i);
        else if (differs_at(&e->verdict->expected, &e->verdict->actual, i))
            effect->slight_pixels += differs_at(before, &after, i);
    }
    golden_renderer_close(&s);
    arena_free(&scratch);
    return ok;
}

static int largest_first(const void *first, const void *second)
{
    const trait_effect *a = first, *b = second;
    if (a->pixels != b->pixels)
        return a->pixels < b->pixels ? 1 : -1;
    if (a->slight_pixels != b->slight_pixels)
        return a->slight_pixels < b->slight_pixels ? 1 : -1;
    return (int)a->trait - (int)b->trait;
}

/* Leaves the largest effect first. */
static bool try_traits(const explainer *e, const ir_profile *base, const picture *before,
                       const ir_profile *other, trait_effect effects[IR_PROFILE_TRAIT_COUNT], tw_error *error)
{
    for (ir_profile_trait trait = 0; trait < IR_PROFILE_TRAIT_COUNT; trait++) {
        effects[trait] = (trait_effect){.trait = trait};
        if (base->values[trait] != other->values[trait] &&
            !try_trait(e, *base, before, other, &effects[trait], error))
            return false;
    }
    qsort(effects, IR_PROFILE_TRAIT_COUNT, sizeof *effects, largest_first);
    return true;
}

static void add_effect(explainer *e, const ir_profile *theirs, const trait_effect *effect)
{
    const ir_profile_choice *choice = ir_profile_get(theirs, effect->trait);
    const char *key = ir_profile_traits[effect->trait].key;
    size_t count = effect->pixels ?: effect->slight_pixels;
    fprintf(e->text, "%zu %s with %s (%s=%s)\n", count,
            effect->pixels ? "of them change" : "pixels differ slightly", choice->phrase, key, choice->word);
    json_array_append_new(
        effect->pixels ? e->traits : e->minor_traits,
        json_pack("{s:s, s:s, s:s, s:I}", "trait", key, "value", choice->word, "description", choice->phrase,
                  effect->pixels ? "really_different_pixels" : "differing_pixels", (json_int_t)count));
}

/* Lists the traits that explain the difference. We first start from our profile, and give it one of their
 * traits at a time. That changes nothing if the difference needs two traits at once. In that case we start
 * from their profile, and give it one of ours at a time: undoing either trait then shows. */
static bool add_traits(explainer *e, const char *our_profile, const char *their_profile, tw_error *error)
{
    ir_profile ours, theirs;
    trait_effect effects[IR_PROFILE_TRAIT_COUNT];
    if (!ir_profile_load(our_profile, &ours, error) || !ir_profile_load(their_profile, &theirs, error) ||
        !try_traits(e, &ours, &e->verdict->actual, &theirs, effects, error))
        return false;
    bool has_cause = effects[0].pixels || (e->verdict->status == GOLDEN_PASSED && effects[0].slight_pixels);
    if (!has_cause && !try_traits(e, &theirs, &e->verdict->expected, &ours, effects, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(effects) && (effects[i].pixels || effects[i].slight_pixels); i++)
        add_effect(e, &theirs, &effects[i]);
    return true;
}

static bool explain(explainer *e, const golden_renderer *ours, const golden_renderer *theirs, tw_error *error)
{
    if (golden_renderer_is_tilewave(ours) && golden_renderer_is_tilewave(theirs) &&
        !add_traits(e, ours->profile.text, theirs->profile.text, error))
        return false;
    e->error = error;
    const golden_renderer *checker = golden_renderer_is_tilewave(ours) ? ours : theirs;
    e->options.device = checker->spelling;
    e->options.driver = (device_options){0}; /* they are in the environment, and may be for the other side */
    return e->verdict->status == GOLDEN_PASSED || !golden_renderer_is_tilewave(checker) ||
           process_run_with_arena(add_findings, e) == STATUS_DONE;
}

json_t *explain_difference(arena *a, const char *path, const player_settings *settings,
                           const golden_renderer *ours, const golden_renderer *theirs, golden_verdict *v)
{
    char *text = NULL;
    size_t size = 0;
    explainer e = {a,
                   path,
                   {.player = *settings, .driver = *ours->options},
                   v,
                   open_memstream(&text, &size),
                   json_array(),
                   json_array(),
                   json_array(),
                   NULL};
    e.options.player.is_quiet = true;
    tw_error error = {"out of memory"};
    if (!e.text || !explain(&e, ours, theirs, &error))
        fprintf(stderr, "%s: warning: cannot explain the difference: %s\n", path, error.text);
    if (e.text && fclose(e.text) == 0)
        v->explanation = arena_strdup(a, text);
    free(text);
    return json_pack("{s:o, s:o, s:o}", "traits", e.traits, "minor_traits", e.minor_traits, "findings",
                     e.findings);
}
