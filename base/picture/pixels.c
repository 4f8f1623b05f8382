/* Changes to a picture's pixels: their depth, orientation, alpha and transfer curve. */
#include <math.h>

#include "base/picture/picture.h"

bool picture_allocate(arena *a, picture *p, tw_error *error)
{
    int most = p->depth == PICTURE_FLOATS ? PICTURE_MAX_FLOAT_PIXELS : PICTURE_MAX_PIXELS;
    if (p->width > PICTURE_MAX_SIDE || p->height > PICTURE_MAX_SIDE || picture_pixel_count(p) > (size_t)most)
        return error_set(error, "the picture is too large: %ux%u (the limits are %d a side and %d pixels)",
                         p->width, p->height, PICTURE_MAX_SIDE, most);
    p->pixels = arena_alloc_raw(a, 1, picture_byte_count(p));
    return p->pixels || error_set(error, "not enough memory for a %ux%u picture", p->width, p->height);
}

bool picture_convert(arena *a, picture *p, picture_depth depth, tw_error *error)
{
    if (p->depth == depth)
        return true;
    const picture old = *p;
    p->depth = depth;
    if (!picture_allocate(a, p, error))
        return false;
    for (size_t i = 0; i < picture_pixel_count(p); i++) {
        for (int c = 0; c < 4; c++)
            picture_set_value(p, i, c, picture_value(&old, i, c));
    }
    return true;
}

/* Orientations 5 to 8 swap rows with columns. Each of 2 to 8 also reverses some of the stored axes. */
bool picture_turn_upright(arena *a, picture *p, tw_error *error)
{
    const picture old = *p;
    unsigned turn = p->orientation;
    if (turn < 2 || turn > 8)
        return true;
    bool swaps = turn >= 5, reverses_x = turn == 2 || turn == 3 || turn == 7 || turn == 8;
    bool reverses_y = turn == 3 || turn == 4 || turn == 6 || turn == 7;
    p->width = swaps ? old.height : old.width;
    p->height = swaps ? old.width : old.height;
    p->orientation = 0;
    if (!picture_allocate(a, p, error))
        return false;
    size_t size = picture_pixel_size(p);
    for (size_t y = 0; y < old.height; y++) {
        for (size_t x = 0; x < old.width; x++) {
            size_t u = reverses_x ? old.width - 1 - x : x, v = reverses_y ? old.height - 1 - y : y;
            memcpy(p->pixels + (swaps ? u * p->width + v : v * p->width + u) * size,
                   old.pixels + (y * old.width + x) * size, size);
        }
    }
    return true;
}

bool picture_stack_squares(arena *a, picture *p, tw_error *error)
{
    const picture row = *p;
    if (row.width <= row.height || row.width % row.height)
        return true;
    p->width = row.height;
    p->height = row.width;
    if (!picture_allocate(a, p, error))
        return false;
    size_t size = picture_pixel_size(p), side = p->width;
    for (size_t y = 0; y < p->height; y++)
        memcpy(p->pixels + y * side * size, row.pixels + (y % side * row.width + y / side * side) * size,
               side * size);
    return true;
}

bool picture_is_opaque(const picture *p)
{
    for (size_t i = 0; i < picture_pixel_count(p); i++) {
        if (p->depth ? picture_value(p, i, 3) != 1 : p->pixels[4 * i + 3] != UINT8_MAX)
            return false;
    }
    return true;
}

void picture_make_opaque(picture *p)
{
    picture copy = *p; /* which the compiler knows that no store can change */
    for (size_t i = 0; i < picture_pixel_count(&copy); i++)
        picture_set_value(&copy, i, 3, 1);
}

void picture_clear_transparent(picture *p)
{
    size_t size = picture_pixel_size(p);
    for (size_t i = 0; i < picture_pixel_count(p); i++) {
        if (picture_value(p, i, 3) == 0)
            memset(p->pixels + i * size, 0, size);
    }
}

/* x^2.4 is x^2 times the fifth root of x^2. Newton's method finds that with the same bits anywhere. */
double picture_srgb_to_linear(double encoded)
{
    if (encoded <= 0.04045)
        return encoded / 12.92;
    double base = (encoded + 0.055) / 1.055, square = base * base, root = 1;
    for (int step = 0; step < 16; step++)
        root = (4 * root + square / (root * root * root * root)) / 5;
    return square * root;
}

/* x^(1/2.4) is c^(5/4), where c is the cube root. Newton's method finds c from x^(5/16), which is close. */
double picture_linear_to_srgb(double linear)
{
    if (!(linear > 0.0031308))
        return linear * 12.92;
    double fourth = sqrt(sqrt(linear)), root = fourth * sqrt(sqrt(fourth));
    for (int step = 0; step < 3; step++)
        root = (2 * root + linear / (root * root)) / 3;
    return 1.055 * root * sqrt(sqrt(root)) - 0.055;
}
