/* One finding of the shader sanitizer: a source line whose result is undefined or differs between GPUs,
 * and the invocations that were affected. The driver writes findings and the command reads them back.
 * docs/check.md has the formats. */
#pragma once

#include <jansson.h>

#include "base/arena.h"
#include "base/finding/details.h"

typedef struct finding {
    const char *kind, *message, *file;
    const char *stage;   /* such as "fragment"; or "command" for a command, whose name is the file */
    uint32_t line;       /* 0 if it is not known */
    uint64_t count;      /* of invocations; 0 for a finding about the text alone */
    bool is_of_commands; /* it counts those instead */

    const char *other_file; /* of the other access in a race; or NULL */
    uint32_t other_line;
    finding_calls calls;
    uint32_t operand_count;
    double operands[FINDING_MAX_OPERANDS]; /* in one of the invocations */
    uint64_t visible;                      /* how many of its pixels are known to show it */

    bool has_pixel;
    uint32_t x, y; /* the topmost, then leftmost */

    /* A bitmap of the affected pixels, row after row. NULL unless maps were asked for. */
    uint8_t *map;
    uint32_t width, height;
} finding;

static inline size_t finding_map_size(const finding *f)
{
    return divide_up((size_t)f->width * f->height, 8);
}

static inline bool finding_covers(const finding *f, size_t pixel)
{
    return f->map[pixel / 8] >> pixel % 8 & 1;
}

/* Counts one more invocation, at that pixel. */
void finding_add_pixel(finding *f, uint32_t x, uint32_t y);

/* By file, line and message. */
void finding_sort(finding *list, size_t count);

/* `file:line: message [kind]: count, and the first pixel`, in the arena. NULL if that fails. */
const char *finding_describe(arena *a, const finding *f);

/* A line with the operands and the calls, or "" if it has neither. NULL if the arena fails. */
const char *finding_describe_details(arena *a, const finding *f);

/* A new JSON object, and a new array of such objects. If memory runs out, parts are missing. */
json_t *finding_to_json(const finding *f);
json_t *finding_list_to_json(const finding *list, size_t count);
/* Reads such an object into the arena. False if it is none, or the arena fails. */
bool finding_from_json(arena *a, json_t *object, finding *f);
