/* Parses colours, angles and the other values of a model's staging. */
#include "client/load/common/staging.h"

#include <math.h>
#include <stdlib.h>

#include "base/picture/picture.h"
#include "base/text.h"

enum {
    MAX_STOPS = 30
};

static bool read_hex(const char *text, double color[3])
{
    text += *text == '#';
    size_t digits = strlen(text) == 3 ? 1 : 2;
    if (text[strspn(text, "0123456789abcdefABCDEF")] || strlen(text) != 3 * digits)
        return false;
    unsigned long packed = strtoul(text, NULL, 16), most = bit_mask(4 * digits);
    for (size_t c = 0; c < 3; c++)
        color[c] = (double)(packed >> 4 * digits * (2 - c) & most) / (double)most;
    return true;
}

/* From 0 to 1, or to 255 if any is above 1. */
static bool read_triple(const char *text, double color[3])
{
    if (text_read_numbers(text, color, 3) != 3)
        return false;
    double most = MAX(color[0], MAX(color[1], color[2])), least = MIN(color[0], MIN(color[1], color[2]));
    for (int c = 0; most > 1 && c < 3; c++)
        color[c] /= UINT8_MAX;
    return least >= 0 && most <= UINT8_MAX;
}

bool staging_read_background(const char *text, void *into, tw_error *error)
{
    static const char *const named[][2] = {{"black", "000"},   {"white", "fff"}, {"grey", "808080"},
                                           {"gray", "808080"}, {"red", "f00"},   {"green", "008000"},
                                           {"blue", "00f"}};
    staging *s = into;
    s->background = STAGING_NO_BACKGROUND;
    if (strcmp(text, "none") == 0)
        return true;
    for (size_t i = 0; i < COUNT_OF(named); i++)
        text = strcmp(text, named[i][0]) == 0 ? named[i][1] : text;
    double color[3];
    if (!read_hex(text, color) && !read_triple(text, color))
        return error_set(error, "expected none, or a colour such as white, '#204060' or 0.1,0.2,0.4");
    s->background = STAGING_PLAIN_BACKGROUND;
    s->background_color = (vec3){picture_srgb_to_linear(color[0]), picture_srgb_to_linear(color[1]),
                                 picture_srgb_to_linear(color[2])};
    return true;
}

bool staging_read_exposure(const char *text, void *into, tw_error *error)
{
    staging *s = into;
    s->has_exposure = text_read_numbers(text, &s->exposure, 1) && fabs(s->exposure) <= MAX_STOPS;
    return s->has_exposure ||
           error_set(error, "expected a number of stops, from -%d to %d", MAX_STOPS, MAX_STOPS);
}

bool staging_read_orbit(const char *text, void *into, tw_error *error)
{
    staging *s = into;
    double degrees[2];
    s->has_orbit = text_read_numbers(text, degrees, 2) == 2 && fabs(degrees[1]) <= 90;
    if (!s->has_orbit)
        return error_set(error, "expected YAW,PITCH in degrees, such as 45,20, with a pitch from -90 to 90");
    s->yaw = fmod(degrees[0], 360) * M_PI / 180;
    s->pitch = degrees[1] * M_PI / 180;
    return true;
}

bool staging_read_up(const char *text, void *into, tw_error *error)
{
    ((staging *)into)->up = *text;
    return strcmp(text, "y") == 0 || strcmp(text, "z") == 0 || error_set(error, "expected y or z");
}

const char *staging_find_set(const staging *s)
{
    const struct {
        bool is_set;
        const char *name;
    } options[] = {{s->environment, "environment"}, {s->variant, "variant"},
                   {s->background, "background"},   {s->has_exposure, "exposure"},
                   {s->has_orbit, "orbit"},         {s->turntable, "turntable"},
                   {s->shadows, "shadows"},         {s->up, "up"}};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (options[i].is_set)
            return options[i].name;
    }
    return NULL;
}
