/* Typed access to a Jansson tree. Each value carries its JSON path, such as meshes[2].mode, for messages.
 * A failure leaves the reader through longjmp, so the code that reads a file needs no error checks. */
#include "client/load/common/document.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/json/json_text.h"
#include "base/os/file.h"
#include "client/load/common/locate.h"

void doc_fail(doc_value at, const char *format, ...)
{
    char cause[sizeof(tw_error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    doc_reader *r = at.reader;
    unsigned line = r->text && *at.json_path ? locate_line(r->text, r->root, at.json_path) : 0;
    error_format(r->error, "%s%s%.0u: %s%s%s", r->scene->path, line ? ":" : "", line, at.json_path,
                 *at.json_path ? ": " : "", cause);
    longjmp(r->failed, 1);
}

void doc_pass_on_error(doc_value at)
{
    tw_error cause = *at.reader->error;
    doc_fail(at, "%s", cause.text);
}

static bool read_or_catch(doc_reader *r, void (*read)(doc_reader *r))
{
    if (setjmp(r->failed))
        return false;
    read(r);
    return true;
}

bool doc_run(doc_reader *r, void (*read)(doc_reader *r))
{
    scene *s = r->scene;
    /* Running out of memory has to come back here too, to free the JSON. Other failures replace the text. */
    error_format(r->error, "%s: out of memory", s->path);
    jmp_buf *outer = s->memory.on_failure;
    r->scratch.on_failure = s->memory.on_failure = s->bulk.on_failure = &r->failed;
    bool ok = read_or_catch(r, read);
    s->memory.on_failure = s->bulk.on_failure = outer;
    json_decref(r->root);
    arena_free(&r->scratch);
    return ok;
}

bool doc_parse(doc_reader *r, const char *text, size_t size, size_t flags)
{
    doc_check_size(r, text, size);
    size_t mark = size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    json_error_t cause;
    r->root = json_loadb(text + mark, size - mark, flags | JSON_DECODE_INT_AS_REAL, &cause);
    return r->root ||
           error_set(r->error, "%s:%d: not valid JSON: %s%s", r->scene->path, cause.line, cause.text,
                     strstr(cause.text, "invalid escape") ? "; in a path, write / or \\\\" : "");
}

void doc_read_text(doc_reader *r)
{
    scene_note_file(r->scene, r->scene->path);
    char *text = file_read_text(&r->scratch, r->scene->path, r->error);
    if (text)
        json_blank_comments(text);
    if (!text || !doc_parse(r, text, strlen(text), JSON_REJECT_DUPLICATES))
        longjmp(r->failed, 1);
    r->text = text;
}

static void expect(doc_value value, bool has_type, const char *type)
{
    if (value.json && !has_type)
        doc_fail(value, "expected %s", type);
}

doc_value doc_root(doc_reader *r)
{
    return (doc_value){r, r->root, ""};
}

doc_value doc_member(doc_value object, const char *key)
{
    expect(object, json_is_object(object.json), "an object");
    json_t *json = json_object_get(object.json, key);
    if (!json || json_is_null(json))
        return (doc_value){object.reader, NULL, object.json_path};
    const char *json_path =
        arena_printf(&object.reader->scratch, "%s%s%s", object.json_path, *object.json_path ? "." : "", key);
    return (doc_value){object.reader, json, json_path};
}

doc_value doc_required(doc_value object, const char *key)
{
    doc_value member = doc_member(object, key);
    if (!member.json)
        doc_fail(object, "'%s' is missing", key);
    return member;
}

size_t doc_length(doc_value array)
{
    expect(array, json_is_array(array.json), "an array");
    return json_array_size(array.json);
}

doc_value doc_item(doc_value array, size_t index)
{
    const char *json_path = arena_printf(&array.reader->scratch, "%s[%zu]", array.json_path, index);
    return (doc_value){array.reader, json_array_get(array.json, index), json_path};
}

double doc_number(doc_value value, double fallback)
{
    expect(value, json_is_number(value.json), "a number");
    return value.json ? json_number_value(value.json) : fallback;
}

uint32_t doc_unsigned(doc_value value, uint32_t fallback)
{
    double number = doc_number(value, fallback);
    expect(value, number >= 0 && number <= UINT32_MAX && number == floor(number),
           "a whole number from 0 to 4294967295");
    return (uint32_t)number;
}

void doc_numbers(doc_value array, double *numbers, size_t count)
{
    if (!array.json)
        return;
    if (doc_length(array) != count)
        doc_fail(array, "expected %zu numbers", count);
    for (size_t i = 0; i < count; i++)
        numbers[i] = doc_number((doc_value){array.reader, json_array_get(array.json, i), array.json_path}, 0);
}

bool doc_flag(doc_value value)
{
    expect(value, json_is_boolean(value.json), "true or false");
    return json_is_true(value.json);
}

const char *doc_text(doc_value value, const char *fallback)
{
    expect(value, json_is_string(value.json), "a string");
    return value.json ? json_string_value(value.json) : fallback;
}
