/* Writing a profile file, with one trait a line so that two files compare well. */
#include <ctype.h>
#include <jansson.h>
#include <stdlib.h>

#include "base/os/file.h"
#include "ir/profile/profile.h"

/* Takes over the value, which is NULL if it could not be made. */
static bool write_member(FILE *out, const char *indent, const char *key, json_t *value, bool is_last)
{
    fprintf(out, "%s\"%s\": ", indent, key);
    bool ok = value && json_dumpf(value, out, JSON_ENCODE_ANY) == 0;
    fputs(is_last ? "\n" : ",\n", out);
    json_decref(value);
    return ok;
}

static json_t *describe_trait(const ir_profile *profile, ir_profile_trait trait)
{
    const ir_profile_choice *choice = ir_profile_get(profile, trait);
    json_t *value =
        isdigit((unsigned char)*choice->word) ? json_integer(choice->value) : json_string(choice->word);
    return json_pack("{s:o, s:s, s:s}", "value", value, "evidence",
                     ir_evidence_words[profile->evidence[trait]], "note", profile->notes[trait]);
}

bool ir_profile_write(const ir_profile *profile, FILE *out)
{
    fprintf(out, "{\n  \"version\": %d,\n", IR_PROFILE_FORMAT_VERSION);
    bool ok = write_member(out, "  ", "name", json_string(profile->name), /*is_last=*/false) &&
              write_member(out, "  ", "description", json_string(profile->description), /*is_last=*/false);
    fputs("  \"traits\": {\n", out);
    for (ir_profile_trait trait = 0; ok && trait < IR_PROFILE_TRAIT_COUNT; trait++)
        ok = write_member(out, "    ", ir_profile_traits[trait].key, describe_trait(profile, trait),
                          trait + 1 == IR_PROFILE_TRAIT_COUNT);
    fputs("  }\n}\n", out);
    return ok;
}

bool ir_profile_save(const ir_profile *profile, const char *path, tw_error *error)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    bool ok = out && ir_profile_write(profile, out);
    ok =
        ((out && fclose(out) == 0 && ok) || error_set(error, "%s: cannot write the profile as JSON", path)) &&
        file_write(path, text, size, error);
    free(text);
    return ok;
}
