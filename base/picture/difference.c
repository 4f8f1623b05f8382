/* Compares two pictures pixel by pixel, by the largest difference of any channel (the Chebyshev distance).
 * The values are on the 16-bit scale, so the two pictures may have different depths. */
#include <stdlib.h>

#include "base/picture/picture.h"

int picture_pixel_error(const picture *expected, const picture *actual, size_t pixel)
{
    int largest = 0;
    for (int c = 0; c < 4; c++) {
        int error = abs(picture_wide_value(expected, pixel, c) - picture_wide_value(actual, pixel, c));
        largest = MAX(largest, error);
    }
    return largest;
}

size_t picture_count_beyond(const picture *expected, const picture *actual, unsigned levels)
{
    size_t count = 0;
    for (size_t i = 0; i < picture_pixel_count(expected); i++)
        count += (unsigned)picture_pixel_error(expected, actual, i) > levels * PICTURE_WIDE_LEVEL;
    return count;
}
