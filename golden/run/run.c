/* The loop over a run's items. It prints each verdict as it comes, and at the end the totals or the JSON,
 * and writes the HTML report and the JUnit file. */
#include "golden/run/run.h"

#include <math.h>

#include "base/json/json_text.h"
#include "base/os/clock.h"
#include "base/os/file.h"
#include "base/os/progress.h"
#include "base/process/process.h"

bool golden_declare_outputs(arena *a, overwrite_check *check, const golden_outputs *outputs, tw_error *error)
{
    return overwrite_add_output(check, outputs->junit, error) &&
           (!outputs->report ||
            overwrite_add_output(check, arena_printf(a, "%s/" GOLDEN_REPORT_NAME, outputs->report), error));
}

static json_t *json_of_number(double number)
{
    return isinf(number)             ? json_null()
           : number == floor(number) ? json_integer((json_int_t)number)
                                     : json_real(number);
}

static json_t *json_of_result(const golden_run *r, const golden_result *result)
{
    json_t *object = json_pack("{s:o, s:s, s:o}", "name", json_of_text(result->name), "status",
                               golden_status_name(result->status), "message", json_of_text(result->message));
    const golden_metrics *m = &result->metrics;
    const size_t *kinds = result->kinds.pixels;
    const struct {
        const char *key;
        double value;
        bool is_kind;
    } figures[] = {{"pixels", m->pixels, false},
                   {"differing_pixels", m->differing_pixels, false},
                   {"max_error", m->max_error, false},
                   {"psnr", m->psnr, false},
                   {"flip_mean", m->flip_mean, false},
                   {"rounding_pixels", kinds[GOLDEN_ROUNDING], true},
                   {"edge_pixels", kinds[GOLDEN_EDGE], true},
                   {"really_different_pixels", kinds[GOLDEN_REAL], true}};
    for (size_t i = 0; m->pixels && i < COUNT_OF(figures); i++) {
        if (r->has_kinds || !figures[i].is_kind)
            json_object_set_new(object, figures[i].key, json_of_number(figures[i].value));
    }
    json_object_update(object, json_object_get(r->details, result->name));
    return object;
}

static void print_json(const golden_run *r)
{
    json_t *list = json_array();
    array_foreach (result, &r->results.list)
        json_array_append_new(list, json_of_result(r, result));
    json_dumpf(r->is_single ? json_array_get(list, 0) : list, stdout,
               JSON_INDENT(2) | JSON_REAL_PRECISION(7));
    putchar('\n');
    json_decref(list);
}

static void print_indented(const char *lines)
{
    while (*lines) {
        int length = (int)strcspn(lines, "\n");
        printf("        %.*s\n", length, lines);
        lines += length + (lines[length] != '\0');
    }
}

static void print_verdict(const golden_run *r, const char *name, const golden_verdict *v)
{
    const char *message = v->message.text;
    if (v->status == GOLDEN_BROKEN)
        process_fail(&v->message);
    if (r->outputs.json || (r->is_single && v->status == GOLDEN_BROKEN))
        return;
    if (r->is_single)
        puts(*message ? message : "the pictures are equal");
    else if (*message && v->status != GOLDEN_BROKEN)
        printf("%-7s %s: %s\n", golden_status_name(v->status), name, message);
    else
        printf("%-7s %s\n", golden_status_name(v->status), name);
    if (v->explanation)
        print_indented(v->explanation);
    fflush(stdout);
}

static void print_totals(const size_t *counts)
{
    printf("%zu passed, %zu failed", counts[GOLDEN_PASSED], counts[GOLDEN_FAILED] + counts[GOLDEN_BROKEN]);
    if (counts[GOLDEN_UPDATED])
        printf(", %zu updated", counts[GOLDEN_UPDATED]);
    if (counts[GOLDEN_PRUNED])
        printf(", %zu pruned", counts[GOLDEN_PRUNED]);
    putchar('\n');
}

static bool judge_each(golden_run *r, const golden_names *names, tw_error *error)
{
    progress line = progress_start(names->count);
    bool ok = true;
    for (size_t i = 0; ok && i < names->count; i++) {
        arena scratch = {0};
        golden_verdict verdict = {0};
        if (!r->is_single)
            progress_show(&line, i, names->data[i]);
        double start = clock_seconds();
        r->judge(r->context, i, &scratch, &verdict);
        progress_clear(&line);
        if (r->overwrites->has_refused) {
            ok = error_set(error, "%s", verdict.message.text);
        } else {
            print_verdict(r, names->data[i], &verdict);
            double seconds = verdict.seconds ?: clock_seconds() - start;
            ok = golden_add_result(&r->results, names->data[i], &verdict, seconds, error);
        }
        arena_free(&scratch);
    }
    return ok;
}

static bool write_outputs(const golden_run *r, tw_error *error)
{
    const golden_outputs *outputs = &r->outputs;
    bool is_only_an_error = r->is_single && r->results.counts[GOLDEN_BROKEN];
    if (!outputs->json && r->print_summary)
        r->print_summary(r->context);
    if (outputs->json && !is_only_an_error)
        print_json(r);
    else if (!r->is_single)
        print_totals(r->results.counts);
    fflush(stdout);
    if (outputs->report && golden_write_report(&r->results, outputs->report, error))
        fprintf(stderr, "wrote %s/" GOLDEN_REPORT_NAME "\n", outputs->report);
    else if (outputs->report)
        return false;
    return !outputs->junit || golden_write_junit(&r->results, outputs->junit, error);
}

int golden_run_all(golden_run *r, const golden_names *names)
{
    const golden_outputs *outputs = &r->outputs;
    const size_t *counts = r->results.counts;
    r->results.keep_pictures = outputs->report;
    tw_error error;
    /* The folders come first, so that a bad path does not waste a long run. */
    bool ok = (!outputs->report || file_make_folder(outputs->report, &error)) &&
              (!outputs->junit || file_make_parent(outputs->junit, &error)) && judge_each(r, names, &error) &&
              write_outputs(r, &error);
    arena_free(&r->results.memory);
    if (!ok)
        return process_fail(&error);
    return counts[GOLDEN_BROKEN] ? r->broken_status : counts[GOLDEN_FAILED] ? STATUS_DIFFERENT : STATUS_DONE;
}
