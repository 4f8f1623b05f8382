/* Converts findings to text and to and from JSON. In JSON, the bitmap of affected pixels is run-length
 * encoded. */
#include "base/finding/finding.h"

#include <inttypes.h>
#include <stdlib.h>

static void cover(finding *f, size_t pixel)
{
    f->map[pixel / 8] |= 1u << pixel % 8;
}

void finding_add_pixel(finding *f, uint32_t x, uint32_t y)
{
    if (!f->has_pixel || y < f->y || (y == f->y && x < f->x)) {
        f->x = x;
        f->y = y;
    }
    f->has_pixel = true;
    f->count++;
    if (f->map && x < f->width && y < f->height)
        cover(f, (size_t)y * f->width + x);
}

static int by_location(const void *first, const void *second)
{
    const finding *a = first, *b = second;
    int order = strcmp(a->file, b->file);
    order = order ? order : (a->line > b->line) - (a->line < b->line);
    order = order ? order : strcmp(a->message, b->message);
    return order ? order : strcmp(a->stage, b->stage);
}

void finding_sort(finding *list, size_t count)
{
    if (count)
        qsort(list, count, sizeof *list, by_location);
}

const char *finding_describe(arena *a, const finding *f)
{
    const char *line = f->line ? arena_printf(a, ":%u", f->line) : "";
    const char *plural = f->count == 1 ? "" : "s";
    const char *where = f->has_pixel ? arena_printf(a, "pixel%s, first at (%u, %u)", plural, f->x, f->y)
                                     : arena_printf(a, "%s invocation%s", f->stage, plural);
    if (!line || !where)
        return NULL;
    if (!f->count)
        return arena_printf(a, "%s%s: %s [%s]", f->file, line, f->message, f->kind);
    return arena_printf(a, "%s%s: %s [%s]: %" PRIu64 " %s", f->file, line, f->message, f->kind, f->count,
                        where);
}

/* JSON must be UTF-8. A name that is not keeps its ASCII. */
static json_t *text_to_json(const char *name)
{
    json_t *text = json_string(name);
    char *plain = text ? NULL : strdup(name);
    for (char *c = plain; c && *c; c++) {
        if (*c & 0x80)
            *c = '?';
    }
    text = plain ? json_string(plain) : text;
    free(plain);
    return text;
}

/* Run-length encoding, starting with unaffected pixels: the bitmap 0001100 becomes [3, 2, 2]. */
static json_t *runs_to_json(const finding *f)
{
    json_t *runs = json_array();
    size_t total = (size_t)f->width * f->height;
    for (size_t start = 0, end = 0, index = 0; start < total; start = end, index++) {
        while (end < total && finding_covers(f, end) == index % 2)
            end++;
        json_array_append_new(runs, json_integer((json_int_t)(end - start)));
    }
    return runs;
}

json_t *finding_to_json(const finding *f)
{
    json_t *pixel = f->has_pixel ? json_pack("[i, i]", f->x, f->y) : json_null();
    json_t *object =
        json_pack("{s:s, s:o, s:o, s:I, s:s, s:I, s:o}", "kind", f->kind, "message", text_to_json(f->message),
                  "file", text_to_json(f->file), "line", (json_int_t)f->line, "stage", f->stage, "count",
                  (json_int_t)f->count, "pixel", pixel);
    if (f->map)
        json_object_set_new(
            object, "map",
            json_pack("{s:i, s:i, s:o}", "width", f->width, "height", f->height, "runs", runs_to_json(f)));
    return object;
}

json_t *finding_list_to_json(const finding *list, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, finding_to_json(&list[i]));
    return array;
}

static bool map_from_json(arena *a, json_t *map, finding *f)
{
    json_t *runs;
    if (json_unpack(map, "{s:i, s:i, s:o}", "width", &f->width, "height", &f->height, "runs", &runs) != 0)
        return false;
    f->map = arena_alloc(a, finding_map_size(f), 1);
    size_t pixel = 0, total = (size_t)f->width * f->height;
    for (size_t i = 0; f->map && i < json_array_size(runs); i++) {
        json_int_t length = json_integer_value(json_array_get(runs, i));
        for (; length > 0 && pixel < total; length--, pixel++) {
            if (i % 2)
                cover(f, pixel);
        }
    }
    return f->map;
}

bool finding_from_json(arena *a, json_t *object, finding *f)
{
    json_int_t line, count;
    json_t *pixel, *map = NULL;
    *f = (finding){0};
    if (json_unpack(object, "{s:s, s:s, s:s, s:I, s:s, s:I, s:o, s?o}", "kind", &f->kind, "message",
                    &f->message, "file", &f->file, "line", &line, "stage", &f->stage, "count", &count,
                    "pixel", &pixel, "map", &map) != 0)
        return false;
    f->line = (uint32_t)line;
    f->count = (uint64_t)count;
    f->has_pixel = json_unpack(pixel, "[i, i]", &f->x, &f->y) == 0;
    const char **texts[] = {&f->kind, &f->message, &f->file, &f->stage};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        *texts[i] = arena_strdup(a, *texts[i]);
        if (!*texts[i])
            return false;
    }
    return !map || map_from_json(a, map, f);
}
