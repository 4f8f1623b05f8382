/* A record is its kind and size, and then its parts, with no padding. A text ends with a NUL. */
#include "base/observe/protocol.h"

#include "base/os/file.h"

typedef struct header {
    observe_record_kind kind;
    uint32_t size;
} header;

static bool is_wide(char type)
{
    return type == 'd' || type == 'l' || type == 'L';
}

size_t observe_word_count(const char *types)
{
    size_t count = 0;
    for (; *types; types++)
        count += *types == ' ' ? 0 : 1 + is_wide(*types);
    return count;
}

double observe_take_value(char type, const uint32_t **words)
{
    union {
        float f;
        double d;
        int32_t i;
        int64_t l;
        uint64_t u;
    } value = {.u = 0};
    memcpy(&value, *words, sizeof **words << is_wide(type));
    *words += 1 + is_wide(type);
    return type == 'f'   ? (double)value.f
           : type == 'd' ? value.d
           : type == 'i' ? value.i
           : type == 'l' ? (double)value.l
                         : (double)value.u;
}

void observe_put(observe_writer *w, const void *data, size_t size)
{
    if (!w->bytes.count)
        w->has_failed |= !text_append(&w->memory, &w->bytes, (const char *)&(header){0}, sizeof(header));
    w->has_failed |= size && !text_append(&w->memory, &w->bytes, data, size);
}

void observe_put_text(observe_writer *w, const char *text)
{
    observe_put(w, text ?: "", strlen(text ?: "") + 1);
}

void observe_put_sites(observe_writer *w, const observe_sites *sites)
{
    array_foreach (site, sites) {
        observe_put(w, site, sizeof *site);
        observe_put_text(w, site->file);
        observe_put_text(w, site->name);
        observe_put_text(w, site->types);
    }
}

bool observe_append(observe_writer *w, observe_record_kind kind, const char *folder, tw_error *error)
{
    const char *path = arena_printf(&w->memory, "%s/" OBSERVE_LOG_FILE, folder);
    bool ok = (path && w->bytes.data && !w->has_failed) || error_set(error, "out of memory");
    if (ok) {
        memcpy(w->bytes.data, &(header){kind, (uint32_t)(w->bytes.count - sizeof(header))}, sizeof(header));
        ok = file_append(path, w->bytes.data, w->bytes.count, error);
    }
    arena_free(&w->memory);
    return ok;
}

void observe_get(observe_reader *r, void *data, size_t size)
{
    size_t present = MIN(size, (size_t)(r->end - r->at));
    memset(mempcpy(data, r->at, present), 0, size - present);
    r->at += present;
}

const char *observe_get_text(observe_reader *r)
{
    const char *text = r->at, *end = memchr(text, 0, (size_t)(r->end - text));
    r->at = end ? end + 1 : r->end;
    return end ? text : "";
}

observe_site observe_get_site(observe_reader *r)
{
    observe_site site;
    observe_get(r, &site, sizeof site);
    site.file = observe_get_text(r);
    site.name = observe_get_text(r);
    site.types = observe_get_text(r);
    return site;
}

bool observe_next_record(observe_reader *log, observe_record_kind *kind, observe_reader *record)
{
    header h;
    observe_get(log, &h, sizeof h);
    if (!h.size || h.size > (size_t)(log->end - log->at))
        return false;
    *kind = h.kind;
    *record = (observe_reader){log->at, log->at + h.size};
    log->at = record->end;
    return true;
}

/* glslang puts ./ before a file that is included from the current folder. */
bool observe_is_built_in(const char *file)
{
    static const char folder[] = "client/shaders/";
    return strncmp(file + (strncmp(file, "./", 2) == 0 ? 2 : 0), folder, strlen(folder)) == 0;
}

bool observe_is_shadertoy_entry(const char *function)
{
    return strcmp(function, "mainImage") == 0 || strcmp(function, "mainCubemap") == 0;
}
