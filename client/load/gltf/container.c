/* Where a model's bytes come from: the GLB container, files beside the model, and data URIs. */
#include <ctype.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "base/os/file.h"
#include "base/text.h"
#include "client/load/gltf/convert.h"
#include "client/load/gltf/reader.h"

enum {
    GLB_HEADER_SIZE = 12,
    CHUNK_HEADER_SIZE = 8
};

static uint32_t read_word(const uint8_t *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* Sets the binary chunk and returns the JSON one. */
static gltf_bytes split_glb(doc_reader *r, gltf_bytes file)
{
    if (file.size < GLB_HEADER_SIZE)
        doc_fail(doc_root(r), "the file is cut off in its header");
    uint32_t version = read_word(file.data + 4), length = read_word(file.data + 8);
    if (version != 2)
        doc_fail(doc_root(r), "binary glTF version %u is not supported, only 2", version);
    if (length > file.size)
        doc_fail(doc_root(r), "the file is cut off: it has %zu of its %u bytes", file.size, length);

    gltf_bytes json = {0};
    for (size_t at = GLB_HEADER_SIZE; at + CHUNK_HEADER_SIZE <= length;) {
        const uint8_t *type = file.data + at + 4;
        gltf_bytes chunk = {file.data + at + CHUNK_HEADER_SIZE, read_word(file.data + at)};
        if (chunk.size > length - at - CHUNK_HEADER_SIZE)
            doc_fail(doc_root(r), "the chunk at byte %zu runs past the end of the file", at);
        if (!json.data && memcmp(type, "JSON", 4) == 0)
            json = chunk;
        else if (!gltf_of(r)->binary_chunk.data && memcmp(type, "BIN", 4) == 0)
            gltf_of(r)->binary_chunk = chunk;
        at += CHUNK_HEADER_SIZE + chunk.size;
    }
    if (!json.data)
        doc_fail(doc_root(r), "the file has no JSON chunk");
    while (json.size && !json.data[json.size - 1]) /* some exporters pad with zeros, not spaces */
        json.size--;
    return json;
}

static bool starts_with(gltf_bytes bytes, const char *prefix)
{
    return bytes.size >= strlen(prefix) && memcmp(bytes.data, prefix, strlen(prefix)) == 0;
}

void gltf_open(doc_reader *r)
{
    const char *path = r->scene->path;
    gltf_bytes text;
    text.data = gltf_of(r)->is_converted
                    ? gltf_convert(r->scene, !gltf_of(r)->options->staging.up, &text.size, r->error)
                    : (const uint8_t *)scene_read_file(r->scene, path, &text.size, r->error);
    if (!text.data)
        longjmp(r->failed, 1);
    if (!text.size)
        doc_fail(doc_root(r), "the file is empty");
    bool binary = starts_with(text, "glTF");
    if (binary)
        text = split_glb(r, text);
    /* Names in other formats are often Latin-1, which assimp passes on as it is. */
    const char *decoded =
        gltf_of(r)->is_converted ? text_decode(&r->scratch, text.data, text.size, r->error) : NULL;
    if (decoded)
        text = (gltf_bytes){(const uint8_t *)decoded, strlen(decoded)};
    if (doc_parse(r, (const char *)text.data, text.size, 0))
        return;
    tw_error cause = *r->error;
    const char *fault = strstr(cause.text, "not valid JSON");
    if (binary && fault)
        doc_fail(doc_root(r), "the JSON chunk is %s", fault);
    if (!binary && file_has_extension(path, ".glb"))
        doc_fail(doc_root(r), "not binary glTF: it does not start with 'glTF'");
    longjmp(r->failed, 1);
}

static int base64_digit(char c)
{
    if (c >= 'A' && c <= 'Z')
        return c - 'A';
    if (c >= 'a' && c <= 'z')
        return c - 'a' + 26;
    if (c >= '0' && c <= '9')
        return c - '0' + 52;
    return c == '+' ? 62 : c == '/' ? 63 : -1;
}

static gltf_bytes decode_data_uri(doc_value uri, const char *text)
{
    static const char marker[] = ";base64,";
    const char *digits = strstr(text, marker);
    if (!digits)
        doc_fail(uri, "a data URI must be in base64");
    digits += strlen(marker);
    uint8_t *data = arena_alloc_raw(&uri.reader->scene->bulk, strlen(digits) / 4 + 1, 3);
    size_t size = 0;
    for (uint32_t bits = 0, bit_count = 0; *digits && *digits != '='; digits++) {
        int digit = base64_digit(*digits);
        if (digit < 0)
            doc_fail(uri, "the data URI is not valid base64");
        bits = bits << 6 | (uint32_t)digit;
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            data[size++] = (uint8_t)(bits >> bit_count);
        }
    }
    return (gltf_bytes){data, size};
}

/* Undoes percent-encoding. */
static const char *decode_name(doc_value uri, const char *text)
{
    if (strstr(text, "%00"))
        doc_fail(uri, "a file's name cannot hold %%00");
    char *name = arena_strdup(&uri.reader->scratch, text), *out = name;
    for (const char *in = name; *in; in++) {
        if (in[0] == '%' && isxdigit((unsigned char)in[1]) && isxdigit((unsigned char)in[2])) {
            *out++ = (char)strtol((char[]){in[1], in[2], '\0'}, NULL, 16);
            in += 2;
        } else {
            *out++ = *in;
        }
    }
    *out = '\0';
    return name;
}

/* Other formats give plain names, often those that the pictures had on the author's machine. */
static const char *converted_name(doc_reader *r, const char *name)
{
    const char *last = name + strlen(name);
    while (last > name && last[-1] != '/' && last[-1] != '\\')
        last--;
    tw_error unused;
    const char *path = path_follow(&r->scratch, &r->scene->boundary, r->scene->path, name, &unused);
    bool has_moved = (!path || access(path, F_OK) != 0) && *last &&
                     access(path_beside(&r->scratch, r->scene->path, last), F_OK) == 0;
    return has_moved ? last : name;
}

/* Whether a name is a path on another machine, which --allow-outside would not help to find. */
static bool is_from_elsewhere(const char *name)
{
    return (isalpha((unsigned char)name[0]) && name[1] == ':') || (name[0] == '/' && access(name, F_OK) != 0);
}

gltf_bytes gltf_load_uri(doc_value uri, const char **path)
{
    doc_reader *r = uri.reader;
    const char *text = doc_text(uri, "");
    *path = NULL;
    if (strncasecmp(text, "data:", strlen("data:")) == 0)
        return decode_data_uri(uri, text);

    scene *s = r->scene;
    bool is_converted = gltf_of(r)->is_converted;
    doc_value blamed = is_converted ? doc_root(r) : uri; /* the user has not seen the converted JSON */
    tw_error cause;
    *path = path_follow(&s->memory, &s->boundary, s->path,
                        is_converted ? converted_name(r, text) : decode_name(uri, text), &cause);
    if (!*path && is_converted && is_from_elsewhere(text)) {
        *path = arena_strdup(&s->memory, text);
        return (gltf_bytes){0};
    }
    if (!*path)
        doc_fail(blamed, "%s", cause.text);
    void **known = hash_map_slot(&r->scratch, &gltf_of(r)->files, *path, strlen(*path));
    if (!*known) {
        gltf_bytes *bytes = *known = arena_new(&r->scratch, gltf_bytes);
        bytes->data = (const uint8_t *)scene_read_file(s, *path, &bytes->size, &cause);
        if (!bytes->data && !is_converted)
            doc_fail(blamed, "%s", cause.text);
    }
    return *(gltf_bytes *)*known;
}

static gltf_bytes buffer_bytes(doc_value buffer)
{
    void **cached = gltf_cached(buffer, 0);
    if (!*cached) {
        doc_value uri = doc_member(buffer, "uri");
        const char *path;
        gltf_bytes bytes = uri.json ? gltf_load_uri(uri, &path) : gltf_of(buffer.reader)->binary_chunk;
        uint32_t length = doc_unsigned(doc_required(buffer, "byteLength"), 0);
        if (!bytes.data)
            doc_fail(buffer, "it has no 'uri', and the file has no binary chunk");
        if (bytes.size < length)
            doc_fail(buffer, "'%.64s' is cut off: it has %zu of its %u bytes",
                     doc_text(uri, "the binary chunk"), bytes.size, length);
        bytes.size = length;
        *cached = arena_copy(&buffer.reader->scratch, &bytes, sizeof bytes);
    }
    return *(gltf_bytes *)*cached;
}

gltf_bytes gltf_range_bytes(doc_value range)
{
    gltf_bytes buffer = buffer_bytes(gltf_follow(doc_required(range, "buffer"), "buffers"));
    size_t offset = doc_unsigned(doc_member(range, "byteOffset"), 0);
    size_t length = doc_unsigned(doc_required(range, "byteLength"), 0);
    if (offset + length > buffer.size)
        doc_fail(range, "it ends at byte %zu of a buffer that has %zu", offset + length, buffer.size);
    return (gltf_bytes){buffer.data + offset, length};
}

/* Whether a compressed view's own buffer has the data too. */
static bool has_fallback(doc_value view)
{
    doc_value index = doc_required(view, "buffer"), uri = doc_member(gltf_follow(index, "buffers"), "uri");
    if (!uri.json)
        return false;
    const char *name = doc_text(uri, "");
    return strncasecmp(name, "data:", strlen("data:")) == 0 ||
           access(path_beside(&view.reader->scratch, view.reader->scene->path, decode_name(uri, name)),
                  F_OK) == 0;
}

gltf_bytes gltf_view_bytes(doc_value view)
{
    doc_value compression = gltf_extension(view, "EXT_meshopt_compression");
    if (!compression.json)
        compression = gltf_extension(view, "KHR_meshopt_compression");
    return compression.json && !has_fallback(view) ? gltf_decode_meshopt(compression)
                                                   : gltf_range_bytes(view);
}
