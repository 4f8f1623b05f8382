/* Findings as text, JSON, JUnit XML, and SARIF 2.1.0, which code-review tools show beside the source. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/json/json_text.h"
#include "base/os/file.h"
#include "client/explain/sources.h"
#include "golden/check/check.h"
#include "golden/results.h"

/* One that has invocations but no pixels, such as a race, may spoil anything. */
static uint64_t reach(const finding *f)
{
    return f->count && !f->has_pixel ? UINT64_MAX : f->visible;
}

static int farthest_first(const void *first, const void *second)
{
    const finding *a = *(const finding *const *)first, *b = *(const finding *const *)second;
    return (reach(a) < reach(b)) - (reach(a) > reach(b)) ?: (a > b) - (a < b);
}

static const char *describe_fully(arena *a, const finding *f)
{
    const char *details = finding_describe_details(a, f);
    const char *visible =
        f->visible ? arena_printf(a, "; %" PRIu64 " of the pixels show it", f->visible) : "";
    return arena_printf(a, "%s%s%s%s\n", sources_printable(a, finding_describe(a, f)), *details ? "; " : "",
                        details, visible);
}

static const char *describe_all(arena *a, const findings *list)
{
    const finding **order = arena_array(a, const finding *, list->count);
    for (size_t i = 0; i < list->count; i++)
        order[i] = &list->data[i];
    qsort((void *)order, list->count, sizeof *order, farthest_first);
    text_buffer text = {0};
    for (size_t i = 0; i < list->count; i++)
        text_print(a, &text, "%s", describe_fully(a, order[i]));
    return text.data ?: "";
}

void check_print(arena *a, const check_result *result)
{
    fputs(describe_all(a, &result->list), stdout);
    fflush(stdout);
    if (!result->list.count)
        fprintf(stderr, "%s: no findings\n", result->name);
}

static void print_json(const check_result *results, size_t count)
{
    json_t *list = json_array();
    for (const check_result *result = results; result < results + count; result++) {
        array_foreach (each, &result->list) {
            finding f = *each;
            f.map = NULL;
            json_t *object = finding_to_json(&f);
            json_object_set_new(object, "scene", json_of_text(result->name));
            json_array_append_new(list, object);
        }
    }
    json_dumpf(list, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
    putchar('\n');
    json_decref(list);
}

static bool write_junit(arena *a, const check_result *results, size_t count, const char *path,
                        tw_error *error)
{
    golden_results cases = {.title = "tilewave check"};
    bool ok = file_make_parent(path, error);
    for (const check_result *result = results; ok && result < results + count; result++) {
        size_t found = result->list.count;
        golden_verdict v = {.status = result->failure ? GOLDEN_BROKEN
                                      : found         ? GOLDEN_FAILED
                                                      : GOLDEN_PASSED,
                            .explanation = describe_all(a, &result->list)};
        if (result->failure)
            error_format(&v.message, "%s", result->failure);
        else if (found)
            error_format(&v.message, "%zu finding%s", found, found == 1 ? "" : "s");
        ok = golden_add_result(&cases, result->name, &v, 0, error);
    }
    ok = ok && golden_write_junit(&cases, path, error);
    arena_free(&cases.memory);
    return ok;
}

static json_t *location_to_sarif(arena *a, const char *file, uint32_t line)
{
    text_buffer uri = {0};
    text_print(a, &uri, "%s", *file == '/' ? "file://" : "");
    for (const unsigned char *c = (const unsigned char *)file; *c; c++)
        text_print(a, &uri, (isascii(*c) && isalnum(*c)) || strchr("/-._~", *c) ? "%c" : "%%%02X", *c);
    return json_pack("[{s:{s:{s:s}, s:o*}}]", "physicalLocation", "artifactLocation", "uri", uri.data ?: "",
                     "region", line ? json_pack("{s:i}", "startLine", line) : NULL);
}

static json_t *finding_to_sarif(arena *a, const finding *f)
{
    const char *details = finding_describe_details(a, f);
    return json_pack("{s:s, s:s, s:{s:o}, s:o, s:o*}", "ruleId", f->kind, "level",
                     reach(f) ? "error" : "warning", "message", "text",
                     json_of_text(arena_printf(a, "%s%s%s", f->message, *details ? ", " : "", details)),
                     "locations", location_to_sarif(a, f->file, f->line), "relatedLocations",
                     f->other_file ? location_to_sarif(a, f->other_file, f->other_line) : NULL);
}

static bool write_sarif(arena *a, const check_result *results, size_t count, const char *path,
                        tw_error *error)
{
    json_t *list = json_array();
    bool is_whole = true;
    for (const check_result *result = results; result < results + count; result++) {
        is_whole &= !result->failure;
        array_foreach (f, &result->list)
            json_array_append_new(list, finding_to_sarif(a, f));
    }
    json_t *log =
        json_pack("{s:s, s:[{s:{s:{s:s}}, s:[{s:b}], s:o}]}", "version", "2.1.0", "runs", "tool", "driver",
                  "name", "Tilewave", "invocations", "executionSuccessful", is_whole, "results", list);
    char *text = json_dumps(log, JSON_INDENT(2));
    bool ok = text ? file_make_parent(path, error) && file_write(path, text, strlen(text), error)
                   : error_set(error, "%s: not enough memory to write it", path);
    free(text);
    json_decref(log);
    return ok;
}

bool check_write(arena *a, const check_result *results, size_t count, const check_settings *settings,
                 bool as_json, tw_error *error)
{
    if (as_json)
        print_json(results, count);
    return (!settings->junit || write_junit(a, results, count, settings->junit, error)) &&
           (!settings->sarif || write_sarif(a, results, count, settings->sarif, error));
}
