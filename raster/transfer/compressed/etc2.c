/* Decodes ETC2 and EAC. A block is one or two big-endian 64-bit words, whose texels run down each column in
 * turn. Bits are numbered as in the Khronos Data Format Specification.
 *
 * An ETC2 colour word has one of five modes. In the individual and differential modes, each half of the block
 * has a base colour, and each texel picks one of four brightness offsets. The differential mode stores the
 * second base colour as a difference from the first. A difference that overflows in red, green or blue
 * selects the T, H or planar mode instead. T and H give the whole block a palette of four colours, and planar
 * is a linear gradient.
 *
 * An EAC word holds one channel: a base value, a multiplier, the choice of a table of offsets, and a 3-bit
 * index into that table for each texel.
 */
#include <stdlib.h>

#include "raster/transfer/compressed/decoders.h"

enum {
    HIGH_INDEX_BITS_SHIFT = 16, /* the low bits of the 16 indices come first, and then the high bits */
    FLIP_BIT = 32,              /* the halves are top and bottom, and not left and right */
    DIFFERENCE_BIT,        /* the differential mode; with punch-through alpha, that every texel is opaque */
    TRANSPARENT_INDEX = 2, /* in a punch-through block that is not opaque */

    EAC_FIRST_INDEX_SHIFT = 45,
    EAC_UNSIGNED_MAX = 2047,
    EAC_SIGNED_MAX = 1023,
};

/* The first three have the number of the channel whose overflow selects them. */
typedef enum block_mode {
    T_MODE,
    H_MODE,
    PLANAR_MODE,
    BASE_COLOR_MODE, /* individual or differential */
} block_mode;

typedef struct color {
    int channels[3];
} color;

/* The four colours that the texels of half a block choose from. */
typedef struct palette {
    uint8_t colors[4][4];
} palette;

static uint64_t load_word(const uint8_t *block)
{
    return __builtin_bswap64(raster_block_word(block));
}

/* Bits `high` down to `low` of a word. */
static int field(uint64_t word, unsigned high, unsigned low)
{
    return (int)(word >> low & bit_mask(high - low + 1));
}

static int clamp(int value, int low, int high)
{
    return MIN(MAX(value, low), high);
}

/* Converts a texel's index from row order to the block's own column order. */
static unsigned column_order(unsigned texel)
{
    return texel % RASTER_BLOCK_SIDE * RASTER_BLOCK_SIDE + texel / RASTER_BLOCK_SIDE;
}

static color from_444(int red, int green, int blue)
{
    return (color){
        {raster_widen_to_byte(red, 4), raster_widen_to_byte(green, 4), raster_widen_to_byte(blue, 4)}};
}

static color from_676(int red, int green, int blue)
{
    return (color){
        {raster_widen_to_byte(red, 6), raster_widen_to_byte(green, 7), raster_widen_to_byte(blue, 6)}};
}

static void set_color(uint8_t texel[4], color base, int brightness)
{
    for (unsigned c = 0; c < 3; c++)
        texel[c] = clamp(base.channels[c] + brightness, 0, UINT8_MAX);
    texel[3] = UINT8_MAX;
}

/* The palette of one half in the individual and differential modes. In a block with transparent texels, the
 * smaller offset is 0. */
static palette shades_of(color base, int table, bool has_transparency)
{
    static const uint8_t steps[8][2] = {{2, 8},   {5, 17},  {9, 29},   {13, 42},
                                        {18, 60}, {24, 80}, {33, 106}, {47, 183}};
    palette p;
    for (unsigned i = 0; i < 4; i++) {
        int step = has_transparency && i % 2 == 0 ? 0 : steps[table][i % 2];
        set_color(p.colors[i], base, i < 2 ? step : -step);
    }
    return p;
}

static const uint8_t distances[8] = {3, 6, 11, 16, 23, 32, 41, 64};

/* The T mode has one colour by itself, and three spread around a second colour. */
static palette t_palette(uint64_t w)
{
    color lone = from_444(field(w, 60, 59) << 2 | field(w, 57, 56), field(w, 55, 52), field(w, 51, 48));
    color spread = from_444(field(w, 47, 44), field(w, 43, 40), field(w, 39, 36));
    int distance = distances[field(w, 35, 34) << 1 | field(w, 32, 32)];
    palette p;
    set_color(p.colors[0], lone, 0);
    for (int i = 1; i < 4; i++)
        set_color(p.colors[i], spread, (2 - i) * distance);
    return p;
}

/* The H mode has two colours on either side of each of two base colours. The lowest bit of the distance's
 * index is not stored, but is given by the order of the base colours. */
static palette h_palette(uint64_t w)
{
    int first = field(w, 62, 56) << 5 | field(w, 52, 51) << 3 | field(w, 49, 47), second = field(w, 46, 35);
    int distance = distances[field(w, 34, 34) << 2 | field(w, 32, 32) << 1 | (first >= second)];
    palette p;
    for (unsigned i = 0; i < 4; i++) {
        int base = i < 2 ? first : second;
        set_color(p.colors[i], from_444(base >> 8, base >> 4 & 15, base & 15), i % 2 ? -distance : distance);
    }
    return p;
}

/* The planar mode gives the colours at (0, 0), (4, 0) and (0, 4), and each texel is extrapolated from
 * those. */
static void decode_planar(uint64_t w, raster_block_texels *out)
{
    color origin = from_676(field(w, 62, 57), field(w, 56, 56) << 6 | field(w, 54, 49),
                            field(w, 48, 48) << 5 | field(w, 44, 43) << 3 | field(w, 41, 39));
    color right = from_676(field(w, 38, 34) << 1 | field(w, 32, 32), field(w, 31, 25), field(w, 24, 19));
    color below = from_676(field(w, 18, 13), field(w, 12, 6), field(w, 5, 0));
    for (int i = 0; i < RASTER_BLOCK_TEXELS; i++) {
        int x = i % RASTER_BLOCK_SIDE, y = i / RASTER_BLOCK_SIDE;
        color here;
        for (unsigned c = 0; c < 3; c++)
            here.channels[c] =
                ((4 - x - y) * origin.channels[c] + x * right.channels[c] + y * below.channels[c] + 2) >> 2;
        set_color(out->rgba8[i], here, 0);
    }
}

/* Returns the block's mode. If that is BASE_COLOR_MODE, `bases` has the base colours of the two halves. */
static block_mode find_bases(uint64_t word, bool has_differences, color bases[2])
{
    for (unsigned c = 0; c < 3; c++) {
        int byte = field(word, 63 - 8 * c, 56 - 8 * c);
        int first = has_differences ? byte >> 3 : byte >> 4;
        int second = has_differences ? first + (int)sign_extend(byte & 7, 3) : byte & 15;
        if (second < 0 || second > 31)
            return (block_mode)c;
        bases[0].channels[c] = raster_widen_to_byte(first, 4 + has_differences);
        bases[1].channels[c] = raster_widen_to_byte(second, 4 + has_differences);
    }
    return BASE_COLOR_MODE;
}

void raster_decode_etc2(const uint8_t *block, unsigned traits, raster_block_texels *out)
{
    uint64_t word = load_word(block);
    bool has_alpha = !(traits & RASTER_BLOCK_OPAQUE), flag = word >> DIFFERENCE_BIT & 1;
    bool has_transparency = has_alpha && !flag;
    color bases[2] = {0};
    palette halves[2];
    switch (find_bases(word, has_alpha || flag, bases)) {
    case T_MODE:
        halves[0] = halves[1] = t_palette(word);
        break;
    case H_MODE:
        halves[0] = halves[1] = h_palette(word);
        break;
    case PLANAR_MODE:
        decode_planar(word, out);
        return;
    default:
        halves[0] = shades_of(bases[0], field(word, 39, 37), has_transparency);
        halves[1] = shades_of(bases[1], field(word, 36, 34), has_transparency);
    }
    for (unsigned half = 0; half < 2 && has_transparency; half++)
        memset(halves[half].colors[TRANSPARENT_INDEX], 0, sizeof out->rgba8[0]);
    for (unsigned i = 0; i < RASTER_BLOCK_TEXELS; i++) {
        unsigned at = column_order(i), half = (word >> FLIP_BIT & 1 ? i : at) / (RASTER_BLOCK_TEXELS / 2);
        unsigned index = (word >> (HIGH_INDEX_BITS_SHIFT + at) & 1) << 1 | (word >> at & 1);
        memcpy(out->rgba8[i], halves[half].colors[index], sizeof out->rgba8[i]);
    }
}

/* A texel's offset from the base value of an EAC word, before the multiplier. The table has only the four
 * offsets that are not negative, since each negative one is -1 minus one of those. */
static int eac_step(uint64_t word, unsigned texel)
{
    static const uint8_t steps[16][4] = {
        {2, 5, 8, 14}, {2, 6, 9, 12}, {1, 4, 7, 12}, {1, 3, 5, 12}, {2, 5, 7, 11}, {2, 6, 8, 10},
        {3, 6, 7, 10}, {2, 4, 7, 10}, {1, 5, 7, 9},  {1, 4, 7, 9},  {1, 3, 7, 9},  {1, 4, 6, 9},
        {2, 3, 6, 9},  {0, 1, 2, 9},  {3, 5, 7, 8},  {2, 4, 6, 8},
    };
    unsigned index = word >> (EAC_FIRST_INDEX_SHIFT - 3 * column_order(texel)) & 7;
    int step = steps[field(word, 51, 48)][index % 4];
    return index < 4 ? -1 - step : step;
}

void raster_decode_etc2_eac(const uint8_t *block, unsigned traits, raster_block_texels *out)
{
    raster_decode_etc2(block + 8, traits | RASTER_BLOCK_OPAQUE, out);
    uint64_t word = load_word(block);
    for (unsigned i = 0; i < RASTER_BLOCK_TEXELS; i++)
        out->rgba8[i][3] = clamp(block[0] + eac_step(word, i) * field(word, 55, 52), 0, UINT8_MAX);
}

/* A texel's 11-bit value, widened to 16 bits by bit replication. */
static uint16_t eac_value(uint64_t word, unsigned texel, bool is_signed)
{
    int base = field(word, 63, 56), change = eac_step(word, texel) * MAX(8 * field(word, 55, 52), 1);
    if (!is_signed) {
        int value = clamp(8 * base + 4 + change, 0, EAC_UNSIGNED_MAX);
        return (uint16_t)(value << 5 | value >> 6);
    }
    int value =
        clamp(8 * MAX((int)sign_extend(base, 8), -INT8_MAX) + change, -EAC_SIGNED_MAX, EAC_SIGNED_MAX);
    int magnitude = abs(value) << 5 | abs(value) >> 5;
    return (uint16_t)(value < 0 ? -magnitude : magnitude);
}

void raster_decode_eac(const uint8_t *block, unsigned traits, raster_block_texels *out)
{
    size_t channels = traits & RASTER_BLOCK_TWO_CHANNELS ? 2 : 1;
    for (size_t c = 0; c < channels; c++) {
        uint64_t word = load_word(block + 8 * c);
        for (unsigned i = 0; i < RASTER_BLOCK_TEXELS; i++)
            out->channels16[i * channels + c] = eac_value(word, i, traits & RASTER_BLOCK_SIGNED);
    }
}
