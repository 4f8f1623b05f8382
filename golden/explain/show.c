/* `render --show`: turns the map of a value into a picture. One number is grey, and the first three of a
 * vector are red, green and blue. Values that lie from 0 to 1 are drawn as they are, and others are scaled to
 * fit. */
#include <math.h>
#include <stdlib.h>

#include "client/explain/sources.h"
#include "golden/explain/explain.h"

enum {
    CHECKER_SIDE = 8
};

typedef struct survey {
    double least, most;
    size_t reached, nans, infinities;
} survey;

bool explain_read_shown(const char *text, explain_shown *shown, tw_error *error)
{
    observe_request *request = &shown->request;
    for (const char *colon = strchr(text, ':'); colon; colon = strchr(colon + 1, ':')) {
        char *end;
        unsigned long line = strtoul(colon + 1, &end, 10);
        const char *name = end + (*end == ':');
        if (colon == text || !line || line > UINT32_MAX || (*end && *end != ':') || strchr(name, ':'))
            continue;
        request->shown_line = (uint32_t)line;
        return (snprintf(request->shown_file, sizeof request->shown_file, "%.*s", (int)(colon - text), text) <
                    (int)sizeof request->shown_file &&
                snprintf(request->shown_name, sizeof request->shown_name, "%s", name) <
                    (int)sizeof request->shown_name) ||
               error_set(error, "the name is too long; the file's folders may be left out");
    }
    return error_set(error, "expected FILE:LINE or FILE:LINE:NAME");
}

/* Returns the shown value's site. If there is none, the error lists the names that the line has. */
static const observe_site *find_site(const observation *o, tw_error *error)
{
    text_buffer names = {0};
    array_foreach (shader, &o->shaders) {
        for (const observe_site *site = (*shader)->sites;
             site < (*shader)->sites + (*shader)->header.site_count; site++) {
            const char *quoted = arena_printf(o->memory, "'%s'", site->name);
            if (site->kind == OBSERVE_SHOW)
                return site;
            if (site->kind <= OBSERVE_READ && site->line && !strstr(names.data ?: "", quoted))
                text_print(o->memory, &names, "%s%s", names.count ? ", " : "", quoted);
        }
    }
    const observe_request *request = &o->request;
    if (names.count)
        error_format(error, "%s:%u: expected one of this line's names after the number: %s",
                     request->shown_file, request->shown_line, names.data);
    else
        error_format(error, "%s:%u: no fragment shader of the scene has a value in this line",
                     request->shown_file, request->shown_line);
    return NULL;
}

/* The map of the last pass that ran the line. */
static observed_map find_map(const observation *o, uint32_t *pass)
{
    observed_map found = {o->picture.width, o->picture.height, NULL};
    *pass = 0;
    array_foreach (map, &o->maps) {
        for (size_t i = 0; i < (size_t)map->width * map->height; i++) {
            found = map->pixels[i].pass > *pass ? *map : found;
            *pass = MAX(*pass, map->pixels[i].pass);
        }
    }
    return found;
}

static survey take_survey(const observed_map *map, uint32_t pass)
{
    survey s = {INFINITY, -INFINITY, .reached = 0};
    for (const observe_pixel *p = map->pixels; p && p < map->pixels + (size_t)map->width * map->height; p++) {
        bool has_nan = false, has_infinity = false;
        for (uint32_t c = 0; p->pass == pass && c < MIN(p->components, 3); c++) {
            has_nan |= isnan(p->value[c]) != 0;
            has_infinity |= isinf(p->value[c]) != 0;
            s.least = isfinite(p->value[c]) ? fmin(s.least, p->value[c]) : s.least;
            s.most = isfinite(p->value[c]) ? fmax(s.most, p->value[c]) : s.most;
        }
        s.reached += p->pass == pass;
        s.nans += has_nan;
        s.infinities += has_infinity && !has_nan;
    }
    return s;
}

/* An EXR gets the values themselves. */
static void draw_pixel(picture *out, size_t at, const observe_pixel *p, const double range[2])
{
    bool is_raw = out->depth == PICTURE_FLOATS, has_nan = false, has_infinity = false;
    float color[4] = {0, 0, 0, 1};
    for (uint32_t c = 0; p && c < 3; c++) {
        float value = p->value[p->components == 1 ? 0 : c];
        has_nan |= isnan(value) != 0;
        has_infinity |= isinf(value) != 0;
        color[c] = is_raw || (p->components == 2 && c == 2)
                       ? value
                       : (float)((value - range[0]) / (range[1] - range[0]));
    }
    bool is_light = (at % out->width / CHECKER_SIDE + at / out->width / CHECKER_SIDE) % 2;
    if (!is_raw && (!p || has_nan || has_infinity))
        memcpy(color,
               !p        ? (float[]){0.1f, 0.1f, is_light ? 0.35f : 0.2f}
               : has_nan ? (float[]){1, 0, 1}
                         : (float[]){0, 1, 1},
               3 * sizeof *color);
    for (int c = 0; c < 4; c++)
        picture_set_value(out, at, c, color[c]);
}

static void print_legend(arena *a, const observe_site *site, const survey *s, const double range[2],
                         const picture *drawn)
{
    fprintf(stderr, "%s ",
            sources_printable(a, arena_printf(a, "%s:%u: %s", site->file, site->line, site->name)));
    if (s->least <= s->most)
        fprintf(stderr, "ranges from %g to %g", s->least, s->most);
    else
        fputs("is never a finite number", stderr);
    bool has_marks = drawn->depth != PICTURE_FLOATS;
    if (has_marks && s->least <= s->most)
        fprintf(stderr, "; black is %g and white is %g", range[0], range[1]);
    if (s->nans)
        fprintf(stderr, "; %zu pixels have a NaN%s", s->nans, has_marks ? " (magenta)" : "");
    if (s->infinities)
        fprintf(stderr, "; %zu pixels have an infinity%s", s->infinities, has_marks ? " (cyan)" : "");
    if (s->reached < picture_pixel_count(drawn))
        fprintf(stderr, "; %zu pixels never reach the line (%s)", picture_pixel_count(drawn) - s->reached,
                has_marks ? "chequered" : "black");
    fputc('\n', stderr);
}

static bool draw(const observation *o, const explain_shown *shown, picture_depth depth, const char *output,
                 tw_error *error)
{
    const observe_site *site = find_site(o, error);
    uint32_t pass;
    observed_map map = find_map(o, &pass);
    picture drawn = {map.width, map.height, .depth = depth};
    if (!site || !picture_allocate(o->memory, &drawn, error))
        return false;
    survey s = take_survey(&map, pass);
    bool fits = s.least >= 0 && s.most <= 1, is_constant = s.least == s.most;
    double range[2] = {fits          ? 0
                       : is_constant ? fmin(s.least, 0)
                                     : s.least,
                       fits          ? 1
                       : is_constant ? fmax(s.most, 0)
                                     : s.most};
    if (shown->has_range)
        memcpy(range, shown->range, sizeof range);
    for (size_t i = 0; i < picture_pixel_count(&drawn); i++) {
        size_t row = observation_row(o, (uint32_t)(i / map.width), map.height);
        const observe_pixel *p = map.pixels ? &map.pixels[row * map.width + i % map.width] : NULL;
        draw_pixel(&drawn, i, p && p->pass == pass ? p : NULL, range);
    }
    print_legend(o->memory, site, &s, range, &drawn);
    return picture_write(output, &drawn, error);
}

bool explain_show(arena *a, const char *path, const render_settings *options, const explain_shown *shown,
                  const char *output, tw_error *error)
{
    observation o = {0};
    bool ok = explain_check_outputs(a, path, options, &(explain_settings){.heat = output}, error) &&
              observation_of_scene(a, path, options, NULL, shown->request, &o, error) &&
              draw(&o, shown, options->player.scene.picture.depth, output, error);
    observation_end(&o);
    return ok;
}
