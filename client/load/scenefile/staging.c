/* The keys beside a scene file's `model` that say how it is shown. An option comes before its key. */
#include "client/load/scenefile/reader.h"

static void read_spelled(doc_value value, bool is_set, staging_reader *read, staging *into)
{
    if (!value.json || is_set)
        return;
    arena *scratch = &value.reader->scratch;
    const char *text;
    if (json_is_array(value.json)) {
        text = "";
        for (size_t i = 0; i < MIN(doc_length(value), 4); i++)
            text = arena_printf(scratch, "%s%s%.17g", text, i ? "," : "", doc_number(doc_item(value, i), 0));
    } else {
        text = json_is_number(value.json) ? arena_printf(scratch, "%.17g", doc_number(value, 0))
                                          : doc_text(value, "");
    }
    if (!read(text, into, value.reader->error))
        doc_pass_on_error(value);
}

void scenefile_read_staging(doc_value root, scene_options *options)
{
    staging *s = &options->staging;
    doc_value environment = doc_member(root, "environment");
    if (environment.json && !s->environment)
        s->environment = scenefile_picture_source(environment);
    s->variant = s->variant ?: doc_text(doc_member(root, "variant"), NULL);
    options->animation = options->animation ?: doc_text(doc_member(root, "animation"), NULL);
    s->shadows |= doc_flag(doc_member(root, "shadows"));
    s->turntable |= doc_flag(doc_member(root, "turntable"));
    read_spelled(doc_member(root, "background"), s->background, staging_read_background, s);
    read_spelled(doc_member(root, "exposure"), s->has_exposure, staging_read_exposure, s);
    read_spelled(doc_member(root, "orbit"), s->has_orbit, staging_read_orbit, s);
    read_spelled(doc_member(root, "up"), s->up, staging_read_up, s);
}
