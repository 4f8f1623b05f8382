/* Results as JUnit XML, which CI services read. */
#include "golden/markup.h"
#include "golden/results.h"

static void write_case(FILE *out, const golden_results *results, const golden_result *result)
{
    static const char *const elements[GOLDEN_STATUS_COUNT] = {"system-out", "system-out", "system-out",
                                                              "failure", "error"};
    fputs("    <testcase classname=\"", out);
    markup_text(out, results->title);
    fputs("\" name=\"", out);
    markup_text(out, result->name);
    fprintf(out, "\" time=\"%.3f\">", result->seconds);
    if (*result->message) {
        fprintf(out, "<%s", elements[result->status]);
        if (result->status >= GOLDEN_FAILED) {
            fputs(" message=\"", out);
            markup_text(out, result->message);
            fputs("\"", out);
        }
        fputs(">", out);
        markup_text(out, result->message);
        fputs(*result->explanation ? "\n" : "", out);
        markup_text(out, result->explanation);
        fprintf(out, "</%s>", elements[result->status]);
    }
    fputs("</testcase>\n", out);
}

static void write_totals(FILE *out, const golden_results *results)
{
    double seconds = 0;
    array_foreach (result, &results->list)
        seconds += result->seconds;
    fputs(" name=\"", out);
    markup_text(out, results->title);
    fprintf(out, "\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"%.3f\">\n", results->list.count,
            results->counts[GOLDEN_FAILED], results->counts[GOLDEN_BROKEN], seconds);
}

static void write_document(FILE *out, const void *context)
{
    const golden_results *results = context;
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites", out);
    write_totals(out, results);
    fputs("  <testsuite", out);
    write_totals(out, results);
    array_foreach (result, &results->list)
        write_case(out, results, result);
    fputs("  </testsuite>\n</testsuites>\n", out);
}

bool golden_write_junit(const golden_results *results, const char *path, tw_error *error)
{
    return markup_write_file(path, write_document, results, error);
}
