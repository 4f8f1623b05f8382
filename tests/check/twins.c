/* Picks one side of each pair of brackets. */
#include "tests/check/twins.h"

const char *twin_text(const char *both, bool is_faulty)
{
    const char *start = strstr(both, "[[");
    if (!start)
        return both;
    const char *bar = strchr(start, '|'), *end = strstr(bar, "]]"), *side = is_faulty ? start + 2 : bar + 1;
    return format("%.*s%.*s%s", (int)(start - both), both, (int)((is_faulty ? bar : end) - side), side,
                  twin_text(end + 2, is_faulty));
}

const char *twin_findings(const char *const *words)
{
    const char *all[16] = {TILEWAVE, "check", "--json"}, *found = "";
    for (size_t i = 0; words[i]; i++)
        all[3 + i] = words[i];
    outcome result = run(all);
    json_t *list = json_loads(result.out, 0, NULL), *f;
    if (!list)
        fail_msg("status %d: %s", result.status, result.err);
    size_t index;
    json_array_foreach (list, index, f) {
        int other = (int)json_integer_value(json_object_get(f, "other_line"));
        found = format("%s%s@%d%s%.0d ", found, json_string_value(json_object_get(f, "kind")),
                       (int)json_integer_value(json_object_get(f, "line")), other ? "/" : "", other);
    }
    assert_int_equal(result.status, *found != '\0');
    json_decref(list);
    return found;
}
