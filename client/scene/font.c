/* A monospaced stroke font, turned into a signed distance field. */
#include "client/scene/font.h"

#include "base/picture/picture.h"
#include "client/scene/linear.h"

enum {
    GRID = 16,
    CELL = FONT_SIDE / GRID,
    CURVE_STEPS = 5,
    MAX_SEGMENTS = 64
};

/* Each glyph is strokes with spaces between them. A stroke is a run of points, each two digits: x from 0 to
 * 6, and y from 0 to 9, with the baseline at 2. A point before a ~ is the control point of a quadratic curve.
 */
static const char *const glyphs[GRID * GRID] = {
    ['!'] = "3934 3232",
    ['"'] = "2927 4947",
    ['#'] = "2912 5942 0767 0464",
    ['$'] = "6859~3909~0706~3666~6462~3212~03 3931",
    ['%'] = "0269 1808 5363",
    ['&'] = "621719~3949~4704~0302~2252~65",
    ['\''] = "3937",
    ['('] = "4915~41",
    [')'] = "2955~21",
    ['*'] = "3834 1755 5715",
    ['+'] = "3733 0565",
    [','] = "333221",
    ['-'] = "1555",
    ['.'] = "3232",
    ['/'] = "1259",
    ['0'] = "3969~6562~3202~0509~39 2447",
    ['1'] = "173932 1252",
    ['2'] = "0819~3969~6766~450262",
    ['3'] = "0819~3959~5856~2666~6462~3212~03",
    ['4'] = "52590464",
    ['5'] = "5919162767~6462~3212~03",
    ['6'] = "5909~0402~3262~6466~3616~05",
    ['7'] = "096922",
    ['8'] = "3616~1719~3959~5756~3606~0402~3262~6466~36",
    ['9'] = "1262~6769~3909~0705~3555~66",
    [':'] = "3636 3232",
    [';'] = "3636 333221",
    ['<'] = "670563",
    ['='] = "0666 0464",
    ['>'] = "076503",
    ['?'] = "1819~3959~5756~3534 3232",
    ['@'] = "5202~0509~3969~6664~5447 4727~2524~44",
    ['A'] = "023962 1454",
    ['B'] = "02093959~5856~3606 3666~6462~3202",
    ['C'] = "6859~4909~0502~4252~63",
    ['D'] = "02092969~6562~2202",
    ['E'] = "69090262 0656",
    ['F'] = "690902 0656",
    ['G'] = "6859~4909~0502~3252~636535",
    ['H'] = "0902 6962 0666",
    ['I'] = "1959 3932 1252",
    ['J'] = "29595452~3212~03",
    ['K'] = "0902 6905 2662",
    ['L'] = "090262",
    ['M'] = "0209356962",
    ['N'] = "02096269",
    ['O'] = "3969~6562~3202~0509~39",
    ['P'] = "02093969~6765~3505",
    ['Q'] = "3969~6562~3202~0509~39 3461",
    ['R'] = "02093969~6765~3505 3562",
    ['S'] = "6859~3909~0706~3666~6462~3212~03",
    ['T'] = "0969 3932",
    ['U'] = "090402~3262~6469",
    ['V'] = "093269",
    ['W'] = "0912365269",
    ['X'] = "0962 6902",
    ['Y'] = "093569 3532",
    ['Z'] = "09690262",
    ['['] = "49292141",
    ['\\'] = "1952",
    [']'] = "29494121",
    ['^'] = "173957",
    ['_'] = "0060",
    ['`'] = "2948",
    ['a'] = "173767~6562 653505~0402~2252~64",
    ['b'] = "0902 3707~0402~3262~6467~37",
    ['c'] = "5647~3707~0402~3252~63",
    ['d'] = "6962 3707~0402~3262~6467~37",
    ['e'] = "046467~3707~0402~3252",
    ['f'] = "6939~3732 1767",
    ['g'] = "3707~0402~3262~6467~37 676260~3010",
    ['h'] = "0902 0517~3767~6562",
    ['i'] = "173732 1252 3939",
    ['j'] = "27474240~2010 4949",
    ['k'] = "0902 5704 2562",
    ['l'] = "19393432~62",
    ['m'] = "0702 0607~2737~3532 3637~5767~6562",
    ['n'] = "0702 0517~3767~6562",
    ['o'] = "3707~0402~3262~6467~37",
    ['p'] = "0700 3707~0402~3262~6467~37",
    ['q'] = "6760 3707~0402~3262~6467~37",
    ['r'] = "1712 1527~4767~66",
    ['s'] = "573707~0605~3464~6362~3202",
    ['t'] = "292422~4262 0757",
    ['u'] = "070402~3252~64 6762",
    ['v'] = "073267",
    ['w'] = "0712355267",
    ['x'] = "0762 6702",
    ['y'] = "0732 672010",
    ['z'] = "07670262",
    ['{'] = "5939~3735~1535~3331~51",
    ['|'] = "3930",
    ['}'] = "1939~3735~5535~3331~11",
    ['~'] = "0517~3553~65",
};

static const double half_stroke = 2.4; /* in texels */

typedef struct outline {
    vec3 ends[MAX_SEGMENTS][2];
    size_t count;
} outline;

/* In texels from the cell's top left. */
static vec3 read_point(const char *digits)
{
    return (vec3){CELL / 2.0 + 3.6 * (digits[0] - '3'), CELL - 17 - 4.5 * (digits[1] - '2'), 0};
}

static void draw_to(outline *o, vec3 *pen, vec3 to)
{
    o->ends[o->count][0] = *pen;
    o->ends[o->count++][1] = *pen = to;
}

static outline read_glyph(const char *at)
{
    outline o = {0};
    for (; at && *at; at += *at == ' ') {
        vec3 pen = read_point(at);
        for (at += 2; *at && *at != ' '; at += 2) {
            vec3 start = pen, next = read_point(at);
            if (at[2] != '~') {
                draw_to(&o, &pen, next);
                continue;
            }
            at += 3;
            for (int step = 1; step <= CURVE_STEPS; step++) {
                double t = (double)step / CURVE_STEPS;
                draw_to(&o, &pen, vec3_mix(vec3_mix(start, next, t), vec3_mix(next, read_point(at), t), t));
            }
        }
    }
    return o;
}

/* The way from the nearest point of the strokes' middle lines. */
static vec3 offset_from(const outline *o, vec3 point)
{
    vec3 nearest = {0, 0, CELL};
    for (size_t i = 0; i < o->count; i++) {
        vec3 along = vec3_subtract(o->ends[i][1], o->ends[i][0]),
             offset = vec3_subtract(point, o->ends[i][0]);
        double share = vec3_dot(offset, along) / MAX(vec3_dot(along, along), 1e-9);
        offset = vec3_subtract(offset, vec3_scale(along, CLAMP(share, 0, 1)));
        if (vec3_dot(offset, offset) < vec3_dot(nearest, nearest))
            nearest = offset;
    }
    return nearest;
}

void font_paint(uint8_t *pixels)
{
    for (size_t code = 0; code < COUNT_OF(glyphs); code++) {
        outline o = read_glyph(glyphs[code]);
        for (size_t y = 0; y < CELL; y++) {
            for (size_t x = 0; x < CELL; x++) {
                vec3 offset = offset_from(&o, (vec3){(double)x + 0.5, (double)y + 0.5, 0}),
                     away = vec3_normalize(offset);
                double distance = vec3_length(offset) - half_stroke;
                const double values[4] = {0.5 - distance, 0.5 + away.x / 2, 0.5 + away.y / 2,
                                          0.5 + distance / CELL};
                uint8_t *texel = pixels + 4 * ((code / GRID * CELL + y) * FONT_SIDE + code % GRID * CELL + x);
                for (int c = 0; c < 4; c++)
                    texel[c] = (uint8_t)picture_quantize(values[c], UINT8_MAX);
            }
        }
    }
}
