/* The page holds its data as JSON, from which page.js builds the document. The script sets only text content,
 * so a name or a line of source can never become markup. */
#include <stdlib.h>

#include "base/json/json_text.h"
#include "base/os/file.h"
#include "client/explain/sources.h"
#include "golden/explain/explain.h"
#include "golden/markup.h"
#include "golden/results.h"

extern const char golden_report_style[], explain_page_style[], explain_page_script[];

enum {
    MAX_MAPS = 20,
    MAX_STEPS = 100000 /* in all events together */
};

typedef struct page_writer {
    const explain_page *page;
    arena *memory;
    json_t *files; /* by name: its lines, and what is in their margin */
    size_t steps_left, maps_left;
    const char *data;
} page_writer;

/* Adds the file if it is new, and returns its entry. A disassembly goes by its name without the temporary
 * folder. */
static json_t *find_file(page_writer *w, observation *o, const char *file)
{
    json_t *name = json_of_text(sources_is_listing(file) ? basename(file) : file);
    json_t *entry = json_object_get(w->files, json_string_value(name));
    if (!entry) {
        json_t *lines = json_array();
        array_foreach (line, sources_lines(o, file))
            json_array_append_new(lines, json_of_text(*line));
        entry = json_pack("{s:I, s:o, s:[], s:[]}", "index", (json_int_t)json_object_size(w->files), "lines",
                          lines, "cost", "findings");
        json_object_set_new(w->files, json_string_value(name), entry);
    }
    json_decref(name);
    return entry;
}

/* The picture in grey with the finding's pixels in red, as PNG in base64; or null. */
static json_t *map_to_json(page_writer *w, const finding *f)
{
    const picture *whole = w->page->picture;
    picture marked;
    if (!f->map || !whole || f->width != whole->width || f->height != whole->height || !w->maps_left ||
        !golden_dim(w->memory, whole, &marked))
        return json_null();
    w->maps_left--;
    for (size_t i = 0; i < picture_pixel_count(&marked); i++) {
        if (finding_covers(f, i))
            memcpy(&marked.pixels[4 * i], (const uint8_t[]){255, 64, 64}, 3);
    }
    size_t size, length;
    char *text = NULL;
    const uint8_t *png = picture_encode_png(w->memory, &marked, &size, &(tw_error){0});
    FILE *out = png ? open_memstream(&text, &length) : NULL;
    if (out)
        markup_base64(out, png, size);
    json_t *string = out && fclose(out) == 0 ? json_string(text) : json_null();
    free(text);
    return string;
}

static void add_margins(page_writer *w)
{
    const explain_page *page = w->page;
    for (size_t i = 0; page->cost && i < page->cost->lines.count; i++) {
        const cost_line *line = &page->cost->lines.data[i];
        json_array_append_new(json_object_get(find_file(w, page->sources, line->file), "cost"),
                              json_pack("[i, f, f, s?]", line->line, line->share, cost_idle_share(line),
                                        cost_describe_loop(w->memory, line)));
    }
    for (size_t i = 0; page->findings && i < page->findings->count; i++) {
        const finding *f = &page->findings->data[i];
        const char *text = finding_describe(w->memory, f) + strlen(f->file),
                   *details = finding_describe_details(w->memory, f);
        json_array_append_new(json_object_get(find_file(w, page->sources, f->file), "findings"),
                              json_pack("[i, o, o]", f->line,
                                        json_of_text(arena_printf(w->memory, "%s%s%s", strchr(text, ' ') + 1,
                                                                  *details ? "\n" : "", details)),
                                        map_to_json(w, f)));
    }
}

/* A step is its file's index, its line, its text, the index of its end, and a mark. */
static json_t *event_to_json(page_writer *w, const trace_event *e)
{
    const trace *t = w->page->trace;
    size_t count = MIN(e->steps.count, w->steps_left);
    w->steps_left -= count;
    json_t *steps = json_array();
    for (const trace_step *step = e->steps.data; step && step < e->steps.data + count; step++) {
        const observe_site *site = step->site;
        const char *mark = step == e->first_nan      ? "the first NaN"
                           : step == t->parting_step ? "the runs part"
                                                     : NULL;
        json_array_append_new(
            steps,
            json_pack("[O?, i, o, I, s?, b]",
                      site->line ? json_object_get(find_file(w, t->observation, site->file), "index") : NULL,
                      site->line, json_of_text(trace_describe_step(w->memory, step, 0)),
                      (json_int_t)MIN(step->end, count), mark, site->kind == OBSERVE_LOOP));
    }
    const char *cut = count < e->steps.count ? "\n  the page has no room for the rest of its steps" : "";
    return json_pack("{s:o, s:o}", "text",
                     json_of_text(arena_printf(w->memory, "%s%s", trace_describe_event(t, e), cut)), "steps",
                     steps);
}

static json_t *data_to_json(page_writer *w)
{
    const explain_page *page = w->page;
    json_t *events = json_array(), *data = json_pack("{s:o, s:o}", "files", w->files, "events", events);
    add_margins(w);
    if (page->cost)
        json_object_set_new(data, "cost", json_of_text(cost_summarize(page->cost)));
    if (!page->trace)
        return data;
    uint32_t place[3];
    trace_place(page->trace, place);
    json_object_update_new(data,
                           json_pack("{s:o, s:[i, i]}", "trace", json_of_text(trace_summarize(page->trace)),
                                     "pixel", place[0], place[1]));
    array_foreach (e, &page->trace->events)
        json_array_append_new(events, event_to_json(w, e));
    return data;
}

static void write_figure(FILE *out, arena *a, const char *caption, const picture *p)
{
    size_t size;
    const uint8_t *png = p ? picture_encode_png(a, p, &size, &(tw_error){0}) : NULL;
    if (!png)
        return;
    fprintf(
        out,
        "<figure><figcaption>%s</figcaption><div class=\"marked\"><img alt=\"\" src=\"data:image/png;base64,",
        caption);
    markup_base64(out, png, size);
    fputs("\"></div></figure>", out);
}

static void write_page(FILE *out, const void *context)
{
    const page_writer *w = context;
    const explain_page *page = w->page;
    markup_begin_page(out, page->title,
                      arena_printf(w->memory, "%s%s", golden_report_style, explain_page_style));
    fputs("<main><div id=\"sources\"></div><aside><div id=\"figures\">", out);
    write_figure(out, w->memory, "picture", page->picture);
    write_figure(out, w->memory, "work (yellow is the most)", page->heat);
    fputs("</div><pre id=\"summary\"></pre><div id=\"controls\" class=\"controls\"></div><div "
          "id=\"events\"></div></aside></main>\n"
          "<script type=\"application/json\" id=\"data\">",
          out);
    for (const char *c = w->data; *c; c++) {
        if (*c == '<')
            fputs("\\u003c", out);
        else
            putc(*c, out);
    }
    fprintf(out, "</script>\n<script>\n%s</script></body></html>\n", explain_page_script);
}

bool explain_write_page(const explain_page *page, const char *folder, tw_error *error)
{
    page_writer w = {page, page->sources->memory, json_object(), .steps_left = MAX_STEPS,
                     .maps_left = MAX_MAPS};
    const char *path = arena_printf(w.memory, "%s/" GOLDEN_REPORT_NAME, folder);
    json_t *data = data_to_json(&w);
    char *text = json_dumps(data, JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(5));
    json_decref(data);
    w.data = text;
    bool ok = (text || error_set(error, "%s: not enough memory to write it", path)) &&
              file_make_folder(folder, error) && markup_write_file(path, write_page, &w, error);
    free(text);
    fflush(stdout);
    if (ok)
        fprintf(stderr, "wrote %s\n", path);
    return ok;
}
