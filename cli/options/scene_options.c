/* The tables of those options, and the readers that only they need. */
#include "cli/options/scene_options.h"

#include <ctype.h>
#include <strings.h>

#include "base/text.h"
#include "golden/render/sequence.h"

const option staging_option_table[] = {
    {"environment", 0, "FILE", option_read_text, offsetof(staging, environment),
     "light a model with a panorama, such as an .hdr, or builtin:sky"},
    {"background", 0, "COLOUR", staging_read_background, 0,
     "behind a model: white, '#204060' and the like, or none"},
    {"exposure", 0, "EV", staging_read_exposure, 0, "brighten a model by so many stops"},
    {"shadows", 0, NULL, option_read_flag, offsetof(staging, shadows),
     "let a model cast shadows on itself and on the ground"},
    {"orbit", 0, "YAW,PITCH", staging_read_orbit, 0,
     "see a model from so many degrees right of its front, and above"},
    {"turntable", 0, NULL, option_read_flag, offsetof(staging, turntable),
     "go once round a model in the course of the frames"},
    {"up", 0, "y|z", staging_read_up, 0, "the axis that points up in a model"},
    {"variant", 0, "N|NAME", option_read_text, offsetof(staging, variant),
     "one of a model's material variants"},
    {0},
};

static bool read_mouse(const char *value, void *field, tw_error *error)
{
    double numbers[4] = {0};
    size_t count = text_read_numbers(value, numbers, COUNT_OF(numbers));
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        ((float *)field)[i] = (float)numbers[i];
    return count == 2 || count == 4 ||
           error_set(error, "expected X,Y or X,Y,CLICK_X,CLICK_Y, in pixels from the bottom left");
}

static bool read_key(const char *value, void *field, tw_error *error)
{
    static const char *const names[] = {
        [9] = "tab",   [13] = "enter", [16] = "shift", [17] = "control", [32] = "space",
        [37] = "left", [38] = "up",    [39] = "right", [40] = "down"};
    uint32_t code = isalnum((unsigned char)*value) && !value[1] ? (uint32_t)toupper(*value) : 0;
    for (uint32_t i = 0; i < COUNT_OF(names); i++)
        code = names[i] && strcasecmp(value, names[i]) == 0 ? i : code;
    if (!code && (!option_scan_unsigned(&value, &code) || *value || code >= SCENE_KEY_COUNT))
        return error_set(error,
                         "expected a letter, a digit, left, up, right, down, space, enter, tab, shift, "
                         "control, or a key code below %d",
                         SCENE_KEY_COUNT);
    ((bool *)field)[code] = true;
    return true;
}

const option input_option_table[] = {
    {"mouse", 0, "X,Y[,X,Y]", read_mouse, offsetof(scene_input, mouse),
     "iMouse: its position, and where it was clicked"},
    {"key", 0, "KEY", read_key, offsetof(scene_input, keys_down),
     "hold a key down, such as w or left; may be repeated"},
    {0},
};

static bool read_bit_depth(const char *value, void *field, tw_error *error)
{
    player_settings *settings = field;
    uint32_t bits;
    settings->depth_is_set =
        option_read_count(value, &bits, error) && (bits == 8 || bits == 16 || bits == 32);
    if (settings->depth_is_set)
        settings->scene.picture.depth = bits == 8    ? PICTURE_8_BITS
                                        : bits == 16 ? PICTURE_16_BITS
                                                     : PICTURE_FLOATS;
    return settings->depth_is_set || error_set(error, "expected 8, 16 or 32");
}

bool option_read_frames(const char *value, void *field, tw_error *error)
{
    frame_range *range = field;
    const char *last = strchr(value, ':') ? strchr(value, ':') + 1 : "";
    range->is_set = option_scan_unsigned(&value, &range->first) && *value == ':' &&
                    option_scan_unsigned(&last, &range->last) && !*last && range->first <= range->last &&
                    range->last <= INT32_MAX;
    return range->is_set || error_set(error, "expected FIRST:LAST, such as 0:119");
}

const option picture_option_table[] = {
    {"alpha", 0, NULL, option_read_flag, offsetof(player_settings, scene.picture.alpha),
     "keep the alpha channel"},
    {"bit-depth", 0, "N", read_bit_depth, 0, "bits a channel: 8 or 16 in a PNG, and 32 in an EXR"},
    {"pass", 0, "NAME", option_read_text, offsetof(player_settings, scene.picture.pass),
     "take this pass in place of the last"},
    {0},
};
