/* The statistics of many shaders, and their comparison with an earlier table, as Mesa's shader-db makes it.
 */
#include <ctype.h>

#include "base/os/file.h"
#include "cli/compiler/compile/statistics.h"

enum {
    TABLE_VERSION = 1
};

/* The first of these that has changed decides whether a shader was helped or hurt. */
static const struct {
    const char *key, *heading;
    int better; /* the sign of a change for the better */
} columns[] = {
    {"scratch_bytes", "SCRATCH", -1},
    {"occupancy", "OCCUPANCY", 1},
    {"instructions", "INSTRUCTIONS", -1},
    {"vector_registers", "REGISTERS", -1},
};

static const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key)) ?: "";
}

void statistics_make_table(json_t *report, const gpu_target *gpu, json_t *rows)
{
    json_object_update_new(report, json_pack("{si ss sO}", "version", TABLE_VERSION, "target",
                                             gpu ? gpu->name : "cpu", "shaders", rows));
}

/* Gives the row the figures that it had before, where they differ. */
static const char *judge(json_t *row, const json_t *before)
{
    if (!before || json_object_get(row, "error") || json_object_get(before, "error"))
        return json_object_get(row, "error") ? "failed" : "new";
    const char *verdict = "same";
    json_t *was = json_object();
    for (size_t i = COUNT_OF(columns); i-- > 0;) {
        json_t *now = json_object_get(row, columns[i].key), *then = json_object_get(before, columns[i].key);
        if (!json_is_integer(now) || !json_is_integer(then) || json_equal(now, then))
            continue;
        verdict = (json_integer_value(now) > json_integer_value(then)) == (columns[i].better > 0) ? "helped"
                                                                                                  : "hurt";
        json_object_set(was, columns[i].key, then);
    }
    json_object_set_new(row, "baseline", was);
    return verdict;
}

static void compare(json_t *report, const json_t *earlier_rows)
{
    json_t *by_name = json_object(), *row, *removed = json_array();
    size_t i;
    json_array_foreach (earlier_rows, i, row)
        json_object_set(by_name, text_at(row, "shader"), row);
    json_object_update_new(report, json_pack("{s[] s[] so}", "helped", "hurt", "removed", removed));
    json_array_foreach (json_object_get(report, "shaders"), i, row) {
        const char *verdict = judge(row, json_object_get(by_name, text_at(row, "shader")));
        json_object_set_new(row, "change", json_string(verdict));
        json_array_append(json_object_get(report, verdict), json_object_get(row, "shader"));
        json_object_del(by_name, text_at(row, "shader"));
    }
    const char *name;
    json_object_foreach (by_name, name, row)
        json_array_append_new(json_object_get(report, "removed"), json_string(name));
    json_decref(by_name);
}

bool statistics_compare(json_t *report, const char *baseline, tw_error *error)
{
    arena memory = {0};
    const char *text = file_read_text(&memory, baseline, error);
    json_t *earlier = text ? json_loads(text, 0, NULL) : NULL, *rows = json_object_get(earlier, "shaders");
    bool ok =
        text && (json_is_array(rows) ||
                 error_set(error, "%s: this is not a table from 'tilewave compile DIR --emit stats --json'",
                           baseline));
    if (ok && json_integer_value(json_object_get(earlier, "version")) != TABLE_VERSION)
        ok = error_set(error, "%s: this table is not of version %d", baseline, TABLE_VERSION);
    if (ok && strcmp(text_at(earlier, "target"), text_at(report, "target")) != 0)
        ok = error_set(error, "%s: this table is for another target than %s", baseline,
                       text_at(report, "target"));
    if (ok)
        compare(report, rows);
    json_decref(earlier);
    arena_free(&memory);
    return ok;
}

static void print_cell(FILE *out, const json_t *now, const json_t *then)
{
    char text[48] = "-";
    if (json_is_integer(then))
        snprintf(text, sizeof text, "%lld -> %lld", json_integer_value(then), json_integer_value(now));
    else if (json_is_integer(now))
        snprintf(text, sizeof text, "%lld", json_integer_value(now));
    fprintf(out, "%14s  ", text);
}

static void print_name(FILE *out, const char *name)
{
    for (; *name; name++)
        fputc(iscntrl((unsigned char)*name) ? '?' : *name, out);
    fputc('\n', out);
}

/* The totals leave out the shaders that are new, or that failed. */
static void print_summary(FILE *out, const json_t *report)
{
    long long now = 0, then = 0;
    size_t i;
    const json_t *row;
    json_array_foreach (json_object_get(report, "shaders"), i, row) {
        const json_t *was = json_object_get(row, "baseline"), *count = json_object_get(row, "instructions");
        now += was ? json_integer_value(count) : 0;
        then += was ? json_integer_value(json_object_get(was, "instructions") ?: count) : 0;
    }
    fprintf(out, "\n%zu helped, %zu hurt, %zu removed; instructions %lld -> %lld (%+.1f%%)\n",
            json_array_size(json_object_get(report, "helped")),
            json_array_size(json_object_get(report, "hurt")),
            json_array_size(json_object_get(report, "removed")), then, now,
            then ? 100.0 * (double)(now - then) / (double)then : 0);
}

void statistics_print_table(FILE *out, const json_t *report)
{
    static const uint8_t order[COUNT_OF(columns)] = {2, 3, 1, 0};
    bool has_baseline = json_object_get(report, "helped");
    for (size_t k = 0; k < COUNT_OF(order); k++)
        fprintf(out, "%14s  ", columns[order[k]].heading);
    fputs(has_baseline ? "CHANGE  SHADER\n" : "SHADER\n", out);
    size_t i;
    const json_t *row;
    json_array_foreach (json_object_get(report, "shaders"), i, row) {
        for (size_t k = 0; k < COUNT_OF(order); k++) {
            const char *key = columns[order[k]].key;
            print_cell(out, json_object_get(row, key),
                       json_object_get(json_object_get(row, "baseline"), key));
        }
        if (has_baseline)
            fprintf(out, "%-8s", text_at(row, "change"));
        print_name(out, text_at(row, "shader"));
    }
    if (has_baseline)
        print_summary(out, report);
}
