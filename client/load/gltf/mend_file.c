/* Corrects a model's bytes before assimp reads them: the framing of STL and PLY files, and coordinates far
 * from the origin. assimp keeps only floats, which at map coordinates are half a metre apart, so such a model
 * is moved to the origin while its numbers are still whole. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/os/file.h"
#include "base/text.h"
#include "client/load/gltf/mend.h"

enum {
    STL_HEADER_SIZE = 84,
    STL_FACET_SIZE = 50,
    FAR_AWAY = 1000 /* times a model's own size */
};

/* Where a file's vertices are. Each is a line, or else a record of `stride` bytes. */
typedef struct vertex_list {
    char *start, *end;
    const char *keyword; /* that starts a vertex's line; NULL if every line is one */
    size_t count;        /* at most */
    size_t stride;
    size_t places[3]; /* of x, y and z: among a line's words, or in bytes */
    size_t sizes[3];  /* of each in a record */
} vertex_list;

typedef struct mover {
    arena *memory;
    double low[3], high[3];
    bool is_moving;     /* the first walk only measures */
    text_buffer moved;  /* the lines so far */
    const char *copied; /* up to where they go */
    bool has_failed;
} mover;

static double visit(mover *m, int axis, double value)
{
    if (m->is_moving)
        return value - (m->low[axis] + m->high[axis]) / 2;
    m->low[axis] = fmin(m->low[axis], value);
    m->high[axis] = fmax(m->high[axis], value);
    return value;
}

static void walk_line(mover *m, const vertex_list *list, char *at)
{
    for (size_t word = 0; *(at += strspn(at, " \t")) && *at != '\r' && *at != '\n'; word++) {
        char *end = at + strcspn(at, " \t\r\n");
        for (int axis = 0; axis < 3; axis++) {
            if (word != list->places[axis])
                continue;
            double value = visit(m, axis, strtod(at, NULL));
            if (m->is_moving) {
                m->has_failed |= !text_append(m->memory, &m->moved, m->copied, (size_t)(at - m->copied)) ||
                                 !text_print(m->memory, &m->moved, "%.9g", value);
                m->copied = end;
            }
        }
        at = end;
    }
}

static void walk_record(mover *m, const vertex_list *list, char *at)
{
    for (int axis = 0; axis < 3; axis++) {
        union {
            double wide;
            float narrow;
        } number;
        bool is_wide = list->sizes[axis] == sizeof(double);
        memcpy(&number, at + list->places[axis], list->sizes[axis]);
        double value = visit(m, axis, is_wide ? number.wide : number.narrow);
        if (is_wide)
            number.wide = value;
        else
            number.narrow = (float)value;
        memcpy(at + list->places[axis], &number, list->sizes[axis]);
    }
}

static void walk(mover *m, const vertex_list *list)
{
    size_t length = list->keyword ? strlen(list->keyword) : 0;
    char *at = list->start;
    for (size_t i = 0; i < list->count && at < list->end && list->stride <= (size_t)(list->end - at); i++) {
        if (list->stride) {
            walk_record(m, list, at);
            at += list->stride;
            continue;
        }
        at += strspn(at, " \t\r\n");
        if (!length || (strncmp(at, list->keyword, length) == 0 && (at[length] == ' ' || at[length] == '\t')))
            walk_line(m, list, at + length);
        at += strcspn(at, "\r\n") + 1;
    }
}

static char *move_to_origin(arena *a, char *data, size_t *size, const vertex_list *list)
{
    mover m = {a, {INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}, .copied = data};
    walk(&m, list);
    double extent = 0, distance = 0;
    for (int axis = 0; axis < 3; axis++) {
        extent = fmax(extent, m.high[axis] - m.low[axis]);
        distance = fmax(distance, fabs(m.low[axis]));
    }
    m.is_moving = isfinite(distance) && distance > FAR_AWAY * extent;
    if (m.is_moving)
        walk(&m, list);
    if (!m.is_moving || list->stride)
        return data;
    if (m.has_failed || !text_append(a, &m.moved, m.copied, (size_t)(data + *size - m.copied)))
        return NULL;
    *size = m.moved.count;
    return m.moved.data;
}

static char *mend_lines(arena *a, char *data, size_t *size, const char *keyword)
{
    return move_to_origin(a, data, size,
                          &(vertex_list){data, data + *size, keyword, SIZE_MAX, .places = {0, 1, 2}});
}

/* assimp tells a binary STL by its exact size, and a text one by its very first word. */
static char *mend_stl(arena *a, char *data, size_t *size)
{
    uint32_t facets = 0;
    if (*size >= STL_HEADER_SIZE)
        memcpy(&facets, data + STL_HEADER_SIZE - sizeof facets, sizeof facets);
    size_t binary_size = STL_HEADER_SIZE + (size_t)facets * STL_FACET_SIZE,
           blank = strspn(data, " \t\r\n\xef\xbb\xbf");
    if (facets && binary_size <= *size && memchr(data, 0, binary_size)) {
        *size = binary_size;
        return data;
    }
    *size -= blank;
    return mend_lines(a, data + blank, size, "vertex");
}

static size_t size_of_type(const char *type)
{
    if (strcmp(type, "double") == 0 || strstr(type, "64"))
        return 8;
    return strstr(type, "char") || strchr(type, '8')     ? 1
           : strstr(type, "short") || strstr(type, "16") ? 2
                                                         : 4;
}

/* False unless the vertices come first, and their coordinates are floats or doubles. */
static bool find_ply_vertices(const char *header, bool is_text, vertex_list *list)
{
    const char *line = strstr(header, "\nelement ");
    if (!line || line > list->start || strncmp(line, "\nelement vertex ", strlen("\nelement vertex ")) != 0)
        return false;
    list->count = strtoull(line + strlen("\nelement vertex "), NULL, 10);
    size_t place = 0;
    char type[16], name[16];
    while ((line = strchr(line + 1, '\n')) && line + 1 < list->start &&
           strncmp(line, "\nelement", strlen("\nelement")) != 0) {
        if (strncmp(line, "\nproperty", strlen("\nproperty")) != 0 ||
            sscanf(line, " property %15s %15s", type, name) != 2)
            continue;
        if (strcmp(type, "list") == 0)
            return false;
        if (*name >= 'x' && *name <= 'z' && !name[1] && (*type == 'f' || *type == 'd') &&
            size_of_type(type) >= sizeof(float)) {
            list->places[*name - 'x'] = place;
            list->sizes[*name - 'x'] = size_of_type(type);
        }
        place += is_text ? 1 : size_of_type(type);
    }
    list->stride = is_text ? 0 : place;
    return list->sizes[0] && list->sizes[1] && list->sizes[2];
}

static char *mend_ply(arena *a, char *data, size_t *size)
{
    char *body = strstr(data, "\nend_header"), *format = strstr(data, "\nformat ");
    if (!body || !format || !(body = strchr(body + 1, '\n')))
        return data;
    body++;
    format += strlen("\nformat ");
    bool is_text = strncmp(format, "ascii", strlen("ascii")) == 0;
    vertex_list list = {.start = body, .end = data + *size};
    if ((is_text || strncmp(format, "binary_little", strlen("binary_little")) == 0) &&
        find_ply_vertices(data, is_text, &list))
        data = move_to_origin(a, data, size, &list);
    /* assimp takes a first byte of 10 or 13 for more of the header's last line end. That byte is the lowest
     * of a coordinate, so the next value differs by one unit in the last place. */
    if (!is_text && (*body == '\n' || *body == '\r'))
        ++*body;
    return data;
}

char *mend_file(arena *a, const char *path, char *data, size_t *size)
{
    if (file_has_extension(path, ".stl"))
        return mend_stl(a, data, size);
    if (file_has_extension(path, ".ply"))
        return mend_ply(a, data, size);
    return file_has_extension(path, ".obj") ? mend_lines(a, data, size, "v") : data;
}
