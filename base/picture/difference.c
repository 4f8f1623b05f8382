/* Compares two pictures pixel by pixel, by the largest difference of any channel (the Chebyshev distance).
 * The values are on the 16-bit scale, so the two pictures may have different depths. */
#include <math.h>
#include <stdlib.h>

#include "base/picture/picture.h"

/* Floats may lie beyond 0 to 1, and a NaN equals only another. */
static int float_error(float expected, float actual)
{
    const double most = 1 << 30;
    if (expected == actual || (isnan(expected) && isnan(actual)))
        return 0;
    double error = ceil(fabs((double)expected - actual) * UINT16_MAX);
    return (int)(error < most ? error : most);
}

int picture_pixel_error(const picture *expected, const picture *actual, size_t pixel)
{
    int largest = 0;
    for (int c = 0; c < 4; c++) {
        int error = expected->depth == PICTURE_FLOATS && actual->depth == PICTURE_FLOATS
                        ? float_error(picture_value(expected, pixel, c), picture_value(actual, pixel, c))
                        : abs(picture_wide_value(expected, pixel, c) - picture_wide_value(actual, pixel, c));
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
