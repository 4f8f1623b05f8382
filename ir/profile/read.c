/* Reading a profile file. Jansson keeps no positions, so a message finds its key's line in the text. */
#include <jansson.h>

#include "ir/profile/internal.h"

enum {
    MAX_DEPTH = 3 /* traits, a trait, its value */
};

typedef struct profile_reader {
    ir_profile *profile;
    tw_error *error;
    const char *keys[MAX_DEPTH]; /* that lead to what is being read */
    unsigned depth;
    bool is_first_version;
} profile_reader;

/* Past the closing quote of the string that starts here. */
static const char *skip_string(const char *at)
{
    for (at++; *at != '"'; at++)
        at += *at == '\\';
    return at + 1;
}

/* The line of the innermost key that can be found, in text that is valid JSON. */
static unsigned find_line(const profile_reader *r, const char *at)
{
    unsigned line = 1, found_line = 1, depth = 0, found = 0;
    while (*at && found < r->depth) {
        if (*at != '"') {
            line += *at == '\n';
            depth += (*at == '{') - (*at == '}');
            at++;
            continue;
        }
        const char *start = at + 1, *key = r->keys[found];
        at = skip_string(at);
        if (depth == found + 1 && at[strspn(at, " \t\r\n")] == ':' && start + strlen(key) + 1 == at &&
            strncmp(start, key, strlen(key)) == 0) {
            found_line = line;
            found++;
        }
    }
    return found_line;
}

/* An object's member, or NULL. Messages point at it until another at its depth or above is visited. */
static json_t *visit(profile_reader *r, unsigned depth, const json_t *object, const char *key)
{
    r->keys[depth] = key;
    r->depth = depth + 1;
    return json_object_get(object, key);
}

static bool check_keys(profile_reader *r, unsigned depth, json_t *object, const char *const *keys,
                       size_t count)
{
    for (void *member = json_object_iter(object); member; member = json_object_iter_next(object, member)) {
        const char *key = json_object_iter_key(member);
        size_t index;
        visit(r, depth, object, key);
        if (!profile_find_word(key, "key", keys, count, &index, r->error))
            return false;
    }
    return true;
}

/* Leaves `text` as it is when the key is absent. */
static bool read_text(profile_reader *r, unsigned depth, const json_t *object, const char *key, char *text,
                      size_t size)
{
    const json_t *value = visit(r, depth, object, key);
    if (!value)
        return true;
    if (!json_is_string(value))
        return error_set(r->error, "'%s' must be a string", key);
    if (json_string_length(value) >= size)
        return error_set(r->error, "'%s' may have at most %zu bytes", key, size - 1);
    memcpy(text, json_string_value(value), json_string_length(value) + 1);
    return true;
}

static bool read_value(profile_reader *r, ir_profile_trait trait, const json_t *value)
{
    char number[32];
    snprintf(number, sizeof number, "%.15g", json_number_value(value));
    if (!json_is_number(value) && !json_is_string(value))
        return error_set(r->error, "%s: expected a value such as \"%s\"", ir_profile_traits[trait].key,
                         ir_profile_traits[trait].choices[0].word);
    const char *word = json_is_string(value) ? json_string_value(value) : number;
    /* In version 1, garbage does not reach memory. */
    if (r->is_first_version && trait == IR_PROFILE_UNINITIALISED && strcmp(word, "garbage") == 0)
        word = "variables";
    return profile_set_trait(r->profile, trait, word, r->error);
}

/* A bare value, or an object that gives its evidence too. */
static bool read_trait(profile_reader *r, ir_profile_trait trait, json_t *field)
{
    static const char *const keys[] = {"value", "evidence", "note"};
    if (!json_is_object(field))
        return read_value(r, trait, field);
    char word[64] = "assumed";
    size_t evidence;
    if (!check_keys(r, 2, field, keys, COUNT_OF(keys)) ||
        !read_value(r, trait, visit(r, 2, field, "value")) ||
        !read_text(r, 2, field, "evidence", word, sizeof word) ||
        !profile_find_word(word, "evidence", ir_evidence_words, IR_EVIDENCE_COUNT, &evidence, r->error))
        return false;
    r->profile->evidence[trait] = (ir_evidence)evidence;
    return read_text(r, 2, field, "note", r->profile->notes[trait], sizeof r->profile->notes[trait]);
}

static bool read_traits(profile_reader *r, json_t *traits)
{
    if (traits && !json_is_object(traits))
        return error_set(r->error, "'traits' must be an object");
    for (void *member = json_object_iter(traits); member; member = json_object_iter_next(traits, member)) {
        const char *key = json_object_iter_key(member);
        json_t *field = visit(r, 1, traits, key);
        ir_profile_trait trait;
        if (!profile_find_trait(key, &trait, r->error) || !read_trait(r, trait, field))
            return false;
    }
    return true;
}

static bool check_version(profile_reader *r, const json_t *root)
{
    double version = json_number_value(visit(r, 0, root, "version"));
    if (version > IR_PROFILE_FORMAT_VERSION)
        return error_set(r->error, "version %g needs a newer Tilewave; this one reads up to version %d",
                         version, IR_PROFILE_FORMAT_VERSION);
    r->is_first_version = version == 1;
    return r->is_first_version || version == IR_PROFILE_FORMAT_VERSION ||
           error_set(r->error, "a profile is an object with \"version\": %d", IR_PROFILE_FORMAT_VERSION);
}

static bool check_top_keys(profile_reader *r, json_t *root)
{
    static const char *const keys[] = {"version", "name", "description", "base", "traits"};
    if (check_keys(r, 0, root, keys, COUNT_OF(keys)))
        return true;
    ir_profile_trait trait;
    tw_error ignored;
    if (profile_find_trait(r->keys[0], &trait, &ignored))
        error_format(r->error, "'%s' belongs inside \"traits\"", r->keys[0]);
    return false;
}

static bool read_profile(profile_reader *r, json_t *root, const char *path)
{
    ir_profile *profile = r->profile;
    char base[sizeof profile->name] = "";
    *profile = ir_portable_profile;
    /* A newer version may have other keys, and a misspelt "version" deserves its suggestion. */
    if ((json_object_get(root, "version") && !check_version(r, root)) || !check_top_keys(r, root) ||
        !check_version(r, root) || !read_text(r, 0, root, "base", base, sizeof base) ||
        (json_object_get(root, "base") && !profile_find_builtin(base, profile, r->error)))
        return false;
    const char *file = basename(path);
    snprintf(profile->name, sizeof profile->name, "%.*s", (int)strcspn(file, "."), file);
    profile->description[0] = '\0';
    return read_text(r, 0, root, "name", profile->name, sizeof profile->name) &&
           read_text(r, 0, root, "description", profile->description, sizeof profile->description) &&
           read_traits(r, visit(r, 0, root, "traits"));
}

bool ir_profile_parse(const char *text, const char *path, ir_profile *profile, tw_error *error)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0)
        text += strlen(byte_order_mark);
    json_error_t syntax;
    json_t *root = json_loads(text, JSON_REJECT_DUPLICATES, &syntax);
    if (!root)
        return error_set(error, "%s:%d: %s", path, MAX(syntax.line, 1), syntax.text);
    profile_reader r = {.profile = profile, .error = error};
    bool ok = read_profile(&r, root, path) || error_wrap(error, "%s:%u: ", path, find_line(&r, text));
    json_decref(root);
    return ok;
}
