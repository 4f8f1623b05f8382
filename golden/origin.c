/* Maps each fact to the key of a PNG text chunk, and compares the facts of two pictures. */
#include "golden/origin.h"

static const struct {
    const char *key; /* of the PNG text chunk */
    /* What a message calls the fact. NULL leaves it out: a failure already reports a different size. */
    const char *word;
} facts[GOLDEN_FACT_COUNT] = {
    [GOLDEN_SOFTWARE] = {"Software", "version"},
    [GOLDEN_DEVICE] = {"Tilewave device", "device"},
    [GOLDEN_PROFILE] = {"Tilewave profile", "profile"},
    [GOLDEN_ARITHMETIC] = {"Tilewave arithmetic", "version of the arithmetic"},
    [GOLDEN_SIZE] = {"Tilewave size", NULL},
    [GOLDEN_TIME] = {"Tilewave time", "time"},
    [GOLDEN_SAMPLES] = {"Tilewave samples", "sample count"},
    [GOLDEN_SOURCE] = {"Tilewave source", "revision of the scene"},
    [GOLDEN_PASS] = {"Tilewave pass", "pass"},
    [GOLDEN_ALPHA] = {"Tilewave alpha", NULL},
    [GOLDEN_BIT_DEPTH] = {"Tilewave bit depth", "bit depth"},
};

static const char format_key[] = "Tilewave format";

bool golden_record_origin(arena *a, picture *p, const golden_origin *origin)
{
    const char *values[GOLDEN_FACT_COUNT] = {
        [GOLDEN_SOFTWARE] = ("Tilewave " TILEWAVE_VERSION),
        [GOLDEN_DEVICE] = arena_strdup(a, origin->device),
        [GOLDEN_PROFILE] = arena_strdup(a, origin->profile ? origin->profile : "none"),
        [GOLDEN_ARITHMETIC] = origin->arithmetic ? arena_printf(a, "%u", origin->arithmetic) : "none",
        [GOLDEN_SIZE] = arena_printf(a, "%ux%u", p->width, p->height),
        [GOLDEN_TIME] = arena_printf(a, "%.15g", origin->time),
        [GOLDEN_SAMPLES] = arena_printf(a, "%u", origin->samples),
        [GOLDEN_SOURCE] = origin->source ? arena_strdup(a, origin->source) : NULL,
        [GOLDEN_PASS] = origin->pass ? arena_strdup(a, origin->pass) : NULL,
        [GOLDEN_ALPHA] = origin->keeps_alpha ? "kept" : NULL,
        [GOLDEN_BIT_DEPTH] = p->depth ? arena_printf(a, "%u", picture_bit_depth(p->depth)) : NULL,
    };
    picture_text *texts = arena_array(a, picture_text, GOLDEN_FACT_COUNT + 1);
    if (!texts)
        return false;
    texts[0] = (picture_text){format_key, GOLDEN_ORIGIN_FORMAT};
    p->texts = texts;
    p->text_count = 1;
    for (int i = 0; i < GOLDEN_FACT_COUNT; i++) {
        if (values[i])
            texts[p->text_count++] = (picture_text){facts[i].key, values[i]};
        else if (i < GOLDEN_SOURCE)
            return false;
    }
    return true;
}

const char *golden_origin_fact(const picture *p, golden_fact fact)
{
    return picture_find_text(p, format_key) ? picture_find_text(p, facts[fact].key) : NULL;
}

void golden_explain_origins(tw_error *message, const char *noun, const picture *stored, const picture *fresh,
                            golden_fact first)
{
    for (int i = first; i < GOLDEN_FACT_COUNT; i++) {
        const char *was = golden_origin_fact(stored, i), *is = golden_origin_fact(fresh, i);
        if (facts[i].word && was && is && strcmp(was, is) != 0) {
            tw_error start = *message;
            error_format(message, "%s; this %s came from another %s: %s, not %s", start.text, noun,
                         facts[i].word, was, is);
        }
    }
}
