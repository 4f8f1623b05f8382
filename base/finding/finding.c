/* Converts findings to text and to and from JSON. In JSON, the bitmap of affected pixels is run-length
 * encoded. */
#include "base/finding/finding.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/text.h"

enum {
    INTEGER_DIGITS = 10,
    FLOAT_DIGITS = 9
};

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
    order = order ? order : (a->other_line > b->other_line) - (a->other_line < b->other_line);
    return order ? order : strcmp(a->stage, b->stage);
}

void finding_sort(finding *list, size_t count)
{
    if (count)
        qsort(list, count, sizeof *list, by_location);
}

const char *finding_describe(arena *a, const finding *f)
{
    text_buffer text = {0};
    const char *plural = f->count == 1 ? "" : "s";
    bool ok = text_print(a, &text, "%s%s%.0u: %s", f->file, f->line ? ":" : "", f->line, f->message);
    if (f->other_file && strcmp(f->other_file, f->file) != 0)
        ok &= text_print(a, &text, ", against %s:%u", f->other_file, f->other_line);
    else if (f->other_file && f->other_line)
        ok &= text_print(a, &text, ", against line %u", f->other_line);
    ok &= text_print(a, &text, " [%s]", f->kind);
    if (f->count && f->has_pixel)
        ok &= text_print(a, &text, ": %" PRIu64 " pixel%s, first at (%u, %u)", f->count, plural, f->x, f->y);
    else if (f->count && f->is_of_commands)
        ok &= text_print(a, &text, ": %" PRIu64 " command%s", f->count, plural);
    else if (f->count)
        ok &= text_print(a, &text, ": %" PRIu64 " %s invocation%s", f->count, f->stage, plural);
    return ok ? text.data : NULL;
}

const char *finding_describe_details(arena *a, const finding *f)
{
    text_buffer text = {0};
    bool ok = true;
    for (uint32_t i = 0; i < f->operand_count; i++)
        ok &= text_print(a, &text, "%s%.*g",
                         i                      ? ", "
                         : f->operand_count > 1 ? "with operands such as "
                                                : "with a value such as ",
                         fabs(f->operands[i]) < UINT32_MAX && fmod(f->operands[i], 1) == 0 ? INTEGER_DIGITS
                                                                                           : FLOAT_DIGITS,
                         f->operands[i]);
    for (uint32_t i = f->calls.count; i-- > 0;)
        ok &= text_print(a, &text, "%s%u",
                         i + 1 < f->calls.count ? ", from line "
                         : text.count           ? "; called from line "
                                                : "called from line ",
                         f->calls.lines[i]);
    return ok ? text.data ?: "" : NULL;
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

/* JSON has no NaN or infinity, so such an operand is a string. */
static void add_details(const finding *f, json_t *object)
{
    json_t *calls = json_array(), *operands = json_array();
    for (uint32_t i = 0; i < f->calls.count; i++)
        json_array_append_new(calls, json_integer(f->calls.lines[i]));
    for (uint32_t i = 0; i < f->operand_count; i++)
        json_array_append_new(operands, isfinite(f->operands[i]) ? json_real(f->operands[i])
                                                                 : json_sprintf("%g", f->operands[i]));
    json_object_update_new(object, json_pack("{s:o, s:o, s:I}", "calls", calls, "operands", operands,
                                             "visible", (json_int_t)f->visible));
    if (f->other_file)
        json_object_update_new(object, json_pack("{s:o, s:I}", "other_file", text_to_json(f->other_file),
                                                 "other_line", (json_int_t)f->other_line));
    if (f->is_of_commands)
        json_object_set_new(object, "counts_commands", json_true());
}

json_t *finding_to_json(const finding *f)
{
    json_t *pixel = f->has_pixel ? json_pack("[i, i]", f->x, f->y) : json_null();
    json_t *object =
        json_pack("{s:s, s:o, s:o, s:I, s:s, s:I, s:o}", "kind", f->kind, "message", text_to_json(f->message),
                  "file", text_to_json(f->file), "line", (json_int_t)f->line, "stage", f->stage, "count",
                  (json_int_t)f->count, "pixel", pixel);
    add_details(f, object);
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

static bool details_from_json(arena *a, const json_t *object, finding *f)
{
    const json_t *calls = json_object_get(object, "calls"), *operands = json_object_get(object, "operands");
    f->calls.count = (uint32_t)MIN(json_array_size(calls), FINDING_MAX_CALLS);
    for (uint32_t i = 0; i < f->calls.count; i++)
        f->calls.lines[i] = (uint32_t)json_integer_value(json_array_get(calls, i));
    f->operand_count = (uint32_t)MIN(json_array_size(operands), FINDING_MAX_OPERANDS);
    for (uint32_t i = 0; i < f->operand_count; i++) {
        const json_t *operand = json_array_get(operands, i);
        f->operands[i] =
            json_is_string(operand) ? strtod(json_string_value(operand), NULL) : json_number_value(operand);
    }
    f->visible = (uint64_t)json_integer_value(json_object_get(object, "visible"));
    f->is_of_commands = json_is_true(json_object_get(object, "counts_commands"));
    f->other_line = (uint32_t)json_integer_value(json_object_get(object, "other_line"));
    const char *other_file = json_string_value(json_object_get(object, "other_file"));
    f->other_file = other_file ? arena_strdup(a, other_file) : NULL;
    return f->other_file || !other_file;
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
    return details_from_json(a, object, f) && (!map || map_from_json(a, map, f));
}
