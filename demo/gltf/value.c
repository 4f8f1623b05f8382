/* Checked access to the JSON of a glTF file. Every message names the member at fault. */
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "demo/gltf/reader.h"

void gltf_fail(gltf_value at, const char *format, ...)
{
    char cause[sizeof(tw_error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    error_format(at.reader->error, "%s: %s%s%s", at.reader->scene->path, at.place, *at.place ? ": " : "",
                 cause);
    longjmp(at.reader->failed, 1);
}

static void expect(gltf_value value, bool has_type, const char *type)
{
    if (value.json && !has_type)
        gltf_fail(value, "expected %s", type);
}

gltf_value gltf_root(gltf_reader *r)
{
    return (gltf_value){r, r->root, ""};
}

gltf_value gltf_member(gltf_value object, const char *key)
{
    expect(object, json_is_object(object.json), "an object");
    json_t *json = json_object_get(object.json, key);
    if (!json || json_is_null(json))
        return (gltf_value){object.reader, NULL, object.place};
    const char *place =
        arena_printf(&object.reader->scratch, "%s%s%s", object.place, *object.place ? "." : "", key);
    return (gltf_value){object.reader, json, place};
}

gltf_value gltf_required(gltf_value object, const char *key)
{
    gltf_value member = gltf_member(object, key);
    if (!member.json)
        gltf_fail(object, "'%s' is missing", key);
    return member;
}

gltf_value gltf_extension(gltf_value object, const char *name)
{
    return gltf_member(gltf_member(object, "extensions"), name);
}

size_t gltf_length(gltf_value array)
{
    expect(array, json_is_array(array.json), "an array");
    return json_array_size(array.json);
}

gltf_value gltf_item(gltf_value array, size_t index)
{
    const char *place = arena_printf(&array.reader->scratch, "%s[%zu]", array.place, index);
    return (gltf_value){array.reader, json_array_get(array.json, index), place};
}

gltf_value gltf_follow(gltf_value index, const char *list)
{
    if (!index.json)
        return index;
    gltf_value items = gltf_member(gltf_root(index.reader), list);
    uint32_t number = gltf_unsigned(index, 0);
    if (number >= gltf_length(items))
        gltf_fail(index, "refers to %s[%u], but there are %zu", list, number, gltf_length(items));
    return gltf_item(items, number);
}

double gltf_number(gltf_value value, double fallback)
{
    expect(value, json_is_number(value.json), "a number");
    return value.json ? json_number_value(value.json) : fallback;
}

uint32_t gltf_unsigned(gltf_value value, uint32_t fallback)
{
    double number = gltf_number(value, fallback);
    expect(value, number >= 0 && number <= UINT32_MAX && number == floor(number),
           "a whole number from 0 to 4294967295");
    return (uint32_t)number;
}

void gltf_numbers(gltf_value array, double *numbers, size_t count)
{
    if (!array.json)
        return;
    if (gltf_length(array) != count)
        gltf_fail(array, "expected %zu numbers", count);
    for (size_t i = 0; i < count; i++)
        numbers[i] = gltf_number((gltf_value){array.reader, json_array_get(array.json, i), array.place}, 0);
}

bool gltf_flag(gltf_value value)
{
    expect(value, json_is_boolean(value.json), "true or false");
    return json_is_true(value.json);
}

const char *gltf_text(gltf_value value, const char *fallback)
{
    expect(value, json_is_string(value.json), "a string");
    return value.json ? json_string_value(value.json) : fallback;
}

void **gltf_cached(gltf_value object, uint64_t variant)
{
    gltf_reader *r = object.reader;
    uint64_t key[2] = {(uintptr_t)object.json, variant};
    void **slot = hash_map_slot(&r->scratch, &r->cache, key, sizeof key);
    if (!*slot)
        *slot = arena_new(&r->scratch, void *);
    return *slot;
}
