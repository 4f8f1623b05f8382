/* Small values that several parts of a scene file have: paths, vectors, sizes and lists of numbers. */
#include <math.h>

#include "base/json/json_text.h"
#include "base/os/file.h"
#include "client/load/common/channel.h"
#include "client/load/scenefile/reader.h"

const char *scenefile_path(doc_value name)
{
    doc_reader *r = name.reader;
    const char *path =
        path_follow(&r->scratch, &r->scene->boundary, r->scene->path, doc_text(name, ""), r->error);
    if (!path)
        doc_pass_on_error(name);
    return path;
}

const char *scenefile_picture_source(doc_value name)
{
    const char *text = doc_text(name, "");
    return channel_is_builtin(text) ? text : scenefile_path(name);
}

size_t scenefile_count_numbers(doc_value array)
{
    size_t count = 0;
    for (size_t i = 0; i < doc_length(array); i++) {
        const json_t *item = json_array_get(array.json, i);
        count += json_is_array(item) ? json_array_size(item) : 1;
    }
    return count;
}

void scenefile_numbers(doc_value array, double *numbers, size_t count)
{
    if (scenefile_count_numbers(array) != count)
        doc_fail(array, "expected %zu numbers, but there are %zu", count, scenefile_count_numbers(array));
    for (size_t i = 0, at = 0; i < doc_length(array); i++) {
        json_t *item = json_array_get(array.json, i);
        bool is_group = json_is_array(item);
        for (size_t k = 0; k < (is_group ? json_array_size(item) : 1); k++, at++) {
            const json_t *number = is_group ? json_array_get(item, k) : item;
            numbers[at] = json_is_boolean(number) ? json_is_true(number) : json_number_value(number);
            if ((!json_is_number(number) && !json_is_boolean(number)) || !isfinite((float)numbers[at]))
                doc_fail(doc_item(array, i), "expected a number that fits a float");
        }
    }
}

vec3 scenefile_vector(doc_value array, vec3 fallback)
{
    double v[3] = {fallback.x, fallback.y, fallback.z};
    if (array.json)
        scenefile_numbers(array, v, 3);
    return (vec3){v[0], v[1], v[2]};
}

void scenefile_size(doc_value array, uint32_t *width, uint32_t *height)
{
    if (!array.json)
        return;
    if (json_array_size(array.json) != 2)
        doc_fail(array, "expected [WIDTH, HEIGHT], such as [640, 360]");
    *width = doc_unsigned(doc_item(array, 0), 0);
    *height = doc_unsigned(doc_item(array, 1), 0);
    if (MIN(*width, *height) < 1 || MAX(*width, *height) > SCENE_MAX_SIDE)
        doc_fail(array, "each side must be from 1 to %d", SCENE_MAX_SIDE);
}

bool scenefile_flag(doc_value value, bool fallback)
{
    return value.json ? doc_flag(value) : fallback;
}

void scenefile_list_mentions(arena *a, const char *path, scenefile_paths *paths)
{
    tw_error left_to_the_reader;
    char *text = file_read_text(a, path, &left_to_the_reader);
    if (text)
        json_blank_comments(text);
    for (const char *quote = text ? strchr(text, '"') : NULL; quote;) {
        json_error_t end;
        json_t *string = json_loads(quote, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &end);
        if (string)
            array_push(a, paths, path_beside(a, path, json_string_value(string)));
        quote = strchr(quote + (string ? end.position : 1), '"');
        json_decref(string);
    }
}
