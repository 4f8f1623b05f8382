/* Results as one HTML page. The page is complete without its script, which adds the slider and the zoom. */
#include <stdlib.h>

#include "base/os/file.h"
#include "golden/markup.h"
#include "golden/results.h"

extern const char golden_report_style[], golden_report_script[];

typedef struct page {
    const golden_results *results;
    const golden_result *sorted;
} page;

static int descending(double a, double b)
{
    return (a < b) - (a > b);
}

/* A picture that could not be measured is as wrong as one can be. */
static double badness(const golden_result *result)
{
    return result->metrics.pixels ? result->metrics.flip_mean : 1;
}

static int worst_first(const void *first, const void *second)
{
    const golden_result *a = first, *b = second;
    int order = descending(a->status, b->status);
    order = order ? order : descending(badness(a), badness(b));
    order = order ? order : descending(a->metrics.differing_pixels, b->metrics.differing_pixels);
    return order ? order : strcmp(a->name, b->name);
}

static void write_element(FILE *out, const char *tag, const char *text)
{
    fprintf(out, "<%s>", tag);
    markup_text(out, text);
    fprintf(out, "</%s>", tag);
}

static void write_image(FILE *out, const char *attributes, golden_png png)
{
    fprintf(out, "<img %s src=\"data:image/png;base64,", attributes);
    markup_base64(out, png.data, png.size);
    fputs("\">", out);
}

static void write_figures(FILE *out, const golden_results *results, const golden_result *result)
{
    fputs("<div class=\"figures\">\n", out);
    for (int role = 0; role < GOLDEN_ROLE_COUNT; role++) {
        const golden_figure *figure = &result->figures[role];
        if (!figure->shown.data)
            continue;
        fputs("<figure>", out);
        write_element(out, "figcaption", results->labels[role]);
        write_image(out, "alt=\"\"", figure->shown);
        if (figure->values.data)
            write_image(out, "hidden", figure->values);
        fputs("</figure>\n", out);
    }
    fputs("</div>\n", out);
}

static void write_result(FILE *out, const golden_results *results, const golden_result *result)
{
    const char *status = golden_status_name(result->status);
    fprintf(out, "<section class=\"%s\" data-x=\"%u\" data-y=\"%u\"><header><b>%s</b>", status,
            result->metrics.worst_x, result->metrics.worst_y, status);
    write_element(out, "h2", result->name);
    fputs("</header>", out);
    if (*result->message)
        write_element(out, "p", result->message);
    if (*result->explanation)
        write_element(out, "pre", result->explanation);
    if (result->figures[GOLDEN_EXPECTED].shown.data || result->figures[GOLDEN_ACTUAL].shown.data)
        write_figures(out, results, result);
    fputs("</section>\n", out);
}

static void write_page(FILE *out, const void *context)
{
    const page *p = context;
    const golden_results *results = p->results;
    markup_begin_page(out, results->title, golden_report_style);
    fputs("<p class=\"totals\">", out);
    for (int status = GOLDEN_STATUS_COUNT - 1; status >= 0; status--) {
        if (results->counts[status])
            fprintf(out, "<span class=\"%s\"><b>%zu %s</b></span> ", golden_status_name(status),
                    results->counts[status], golden_status_name(status));
    }
    fputs("</p>", out);
    write_element(out, "p", results->legend);
    for (size_t i = 0; i < results->list.count; i++)
        write_result(out, results, &p->sorted[i]);
    fprintf(out, "<script>\n%s</script></body></html>\n", golden_report_script);
}

bool golden_write_report(const golden_results *results, const char *folder, tw_error *error)
{
    arena scratch = {0};
    golden_result *sorted = arena_copy(&scratch, results->list.data, results->list.count * sizeof *sorted);
    const char *path = arena_printf(&scratch, "%s/" GOLDEN_REPORT_NAME, folder);
    bool ok = (sorted && path) || error_set(error, "%s: not enough memory for the report", folder);
    if (ok) {
        qsort(sorted, results->list.count, sizeof *sorted, worst_first);
        ok = file_make_folder(folder, error) &&
             markup_write_file(path, write_page, &(page){results, sorted}, error);
    }
    arena_free(&scratch);
    return ok;
}
