/* Keeps the least prints by sorting whenever twice the cap has gathered, and formats those that are left. */
#include "raster/observe/print.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct raster_print {
    /* These are compared as one array, so the values settle any tie. */
    uint32_t draw, stage, key[OBSERVE_PRINT_KEY_WORDS], line, words[OBSERVE_MAX_WORDS];
    const observe_site *site;
} raster_print;

static int compare_prints(const void *first, const void *second)
{
    const uint32_t *a = first, *b = second;
    for (size_t i = 0; i < offsetof(raster_print, words[OBSERVE_MAX_WORDS]) / sizeof *a; i++) {
        if (a[i] != b[i])
            return a[i] < b[i] ? -1 : 1;
    }
    return 0;
}

static void keep_first(raster_prints_log *log)
{
    qsort(log->prints, log->count, sizeof *log->prints, compare_prints);
    log->left_out += log->count - MIN(log->count, RASTER_MAX_PRINTS);
    log->count = MIN(log->count, RASTER_MAX_PRINTS);
}

/* Once anything has been left out, the first RASTER_MAX_PRINTS are sorted, and a print beyond them has no
 * chance. */
static void add(raster_prints_log *log, const raster_print *print)
{
    if (log->count == 2 * (size_t)RASTER_MAX_PRINTS)
        keep_first(log);
    if (log->count == log->capacity) {
        size_t capacity = MIN(MAX(16, 4 * log->capacity), 2 * (size_t)RASTER_MAX_PRINTS);
        raster_print *grown = reallocarray(log->prints, capacity, sizeof *grown);
        log->prints = grown ?: log->prints;
        log->capacity = grown ? capacity : log->capacity;
    }
    bool is_beyond = log->left_out && log->count >= RASTER_MAX_PRINTS &&
                     compare_prints(print, &log->prints[RASTER_MAX_PRINTS - 1]) > 0;
    if (is_beyond || log->count == log->capacity)
        log->left_out++;
    else
        log->prints[log->count++] = *print;
}

void raster_prints_add(raster_prints_log *log, const observe_site *site, uint32_t draw, ir_stage stage,
                       const uint32_t *words, unsigned count)
{
    raster_print print = {draw, stage, .line = site->line, .site = site};
    memcpy(print.words, words, (count - OBSERVE_PRINT_KEY_WORDS) * sizeof *words);
    memcpy(print.key, words + count - OBSERVE_PRINT_KEY_WORDS, sizeof print.key);
    add(log, &print);
}

void raster_prints_move(raster_prints_log *to, raster_prints_log *log)
{
    for (size_t i = 0; i < log->count; i++)
        add(to, &log->prints[i]);
    if (log->left_out && to->count)
        keep_first(to);
    to->left_out += log->left_out;
    raster_prints_free(log);
}

void raster_prints_free(raster_prints_log *log)
{
    free(log->prints);
    *log = (raster_prints_log){0};
}

static void write_invocation(FILE *out, const raster_print *print)
{
    const uint32_t *id = print->key;
    if (print->stage == IR_STAGE_FRAGMENT)
        fprintf(out, "fragment (%u, %u)", id[1], id[0]);
    else if (print->stage == IR_STAGE_COMPUTE)
        fprintf(out, "invocation (%u, %u, %u)", id[2], id[1], id[0]);
    else if (print->stage == IR_STAGE_VERTEX)
        fprintf(out, "vertex %u of instance %u", id[1], id[0]);
    else if (print->stage == IR_STAGE_TESS_EVALUATION)
        fprintf(out, "point (%g, %g) of patch %u", float_from_bits(id[1]), float_from_bits(id[2]), id[0]);
    else
        fprintf(out, "invocation %u of %s %u", id[1],
                print->stage == IR_STAGE_GEOMETRY ? "primitive" : "patch", id[0]);
}

/* `options` are the flags, width and precision of a conversion, which the caller has checked. A value is
 * converted to suit the conversion, so a wrong one cannot misread it. */
static void write_number(FILE *out, const char *options, char conversion, char type, const uint32_t **words)
{
    const uint32_t *start = *words;
    double number = observe_take_value(type, words);
    bool is_float = strchr("fd", type), wants_float = strchr("aAeEfFgG", conversion),
         is_signed = strchr("di", conversion);
    uint64_t bits = *words - start == 2 ? (uint64_t)start[1] << 32 | start[0]
                    : is_signed         ? (uint64_t)(int32_t)start[0]
                                        : start[0];
    char format[32];
    snprintf(format, sizeof format, "%%%s%s%c", options, wants_float || is_float ? "" : "ll",
             is_float && !wants_float ? 'g' : conversion);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    if (wants_float || is_float)
        fprintf(out, format, number);
    else
        fprintf(out, format, (unsigned long long)bits);
#pragma GCC diagnostic pop
}

/* Writes the next argument for a conversion such as %.2v3f, which starts after the percent sign. Returns its
 * end, or NULL if it is none. */
static const char *write_argument(FILE *out, const char *format, const char **types, const uint32_t **words)
{
    static const char digits[] = "0123456789";
    const char *at = format + MIN(strspn(format, "-+ #0"), 5);
    at += MIN(strspn(at, digits), 2);
    at += *at == '.' ? 1 + MIN(strspn(at + 1, digits), 2) : 0;
    char options[16];
    snprintf(options, sizeof options, "%.*s", (int)(at - format), format);
    at += *at == 'v' && isdigit((unsigned char)at[1]) ? 2 : 0;
    at += *at == 'l';
    if (!*at || !strchr("diouxXaAeEfFgG", *at))
        return NULL;
    if (!**types || **types == ' ')
        fputs("?", out);
    for (const char *first = *types; **types && **types != ' '; ++*types) {
        fputs(*types == first ? "" : ", ", out);
        write_number(out, options, *at, **types, words);
    }
    bool is_long = *at == 'u' && at[1] == 'l'; /* which the extension allows for %lu */
    *types += **types == ' ';
    return at + 1 + is_long;
}

static void write_print(FILE *out, const raster_print *print)
{
    const observe_site *site = print->site;
    if (site->line)
        fprintf(out, "%s:%u: ", site->file, site->line);
    write_invocation(out, print);
    fputs(": ", out);
    const char *types = site->types, *end;
    const uint32_t *words = print->words;
    for (const char *at = site->name; *at && strcmp(at, "\n") != 0;) {
        if (*at == '%' && at[1] != '%' && (end = write_argument(out, at + 1, &types, &words))) {
            at = end;
            continue;
        }
        fputc(iscntrl((unsigned char)*at) && !strchr("\t\n", *at) ? '?' : *at, out);
        at += 1 + (at[0] == '%' && at[1] == '%');
    }
    fputc('\n', out);
}

/* The text goes out in one piece, so that it does not mix with other threads' or processes'. */
void raster_prints_write(raster_prints_log *log)
{
    if (!log->count && !log->left_out)
        return;
    if (log->count)
        keep_first(log);
    char *text = NULL;
    size_t size;
    FILE *memory = open_memstream(&text, &size), *out = memory ?: stderr;
    for (size_t i = 0; i < log->count; i++)
        write_print(out, &log->prints[i]);
    if (log->left_out)
        fprintf(out,
                "tilewave: debugPrintfEXT: %" PRIu64
                " more lines are left out, past the limit of %d for a pass or dispatch\n",
                log->left_out, RASTER_MAX_PRINTS);
    if (memory && fclose(memory) == 0)
        fputs(text, stderr);
    free(text);
    raster_prints_free(log);
}
