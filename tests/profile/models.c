/* Each unit looks up a row by the top bits of its argument, and evaluates the row's polynomial on the rest.
 */
#include "tests/profile/models.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>

#include "tests/client/support.h"
#include "tests/profile/profiles.h"

enum {
    FRACTION_BITS = 23,
    OFFSET_BITS = 17,
    ROOT_ROWS = 64, /* for each parity of the exponent */
    AMD_ROWS = 16,  /* in an octant */
};

static const float TURNS_A_RADIAN = (float)(M_1_PI / 2);

static float truncated(double x)
{
    float nearest = (float)x;
    return fabs((double)nearest) > fabs(x) ? nextafterf(nearest, 0) : nearest;
}

static int64_t field(const json_t *table, const char *key)
{
    return json_integer_value(json_object_get(table, key));
}

static float nvidia_lookup(const char *name, uint32_t fraction, unsigned first_row)
{
    static json_t *tables;
    if (!tables)
        tables = json_load_file(require_path(HARDWARE "nvidia-sfu/tables.json"), 0, NULL);
    const json_t *table = json_object_get(tables, name);
    assert_non_null(table);
    int64_t rest_bits = FRACTION_BITS - field(table, "index_bits"), c[3], square = 0;
    const json_t *row = json_array_get(json_object_get(table, "rows"), first_row + (fraction >> rest_bits));
    for (size_t i = 0; i < COUNT_OF(c); i++)
        c[i] = json_integer_value(json_array_get(row, i));
    int64_t offset = (int64_t)(fraction & bit_mask(rest_bits)) << (OFFSET_BITS - rest_bits);
    for (int i = 0; i < OFFSET_BITS; i++)
        square += offset >> i & 1 ? offset >> (OFFSET_BITS + 1 - i) : 0;
    int64_t sum = (c[0] << field(table, "c0_shift")) + field(table, "bias") +
                  field(table, "c1_sign") * (c[1] * offset << field(table, "c1_shift")) +
                  field(table, "c2_sign") * (c[2] * (square >> 1) << 19);
    /* The low bits are cleared first, so that the conversion to a double cannot round up. */
    return truncated(ldexp((double)(sum & ~(int64_t)0xff), -(int)field(table, "point")));
}

float model_nvidia_function(const char *name, float x)
{
    if (x == 1 && (strcmp(name, "rsq") == 0 || strcmp(name, "log2") == 0))
        return strcmp(name, "rsq") == 0;
    float value = nvidia_lookup(name, float_to_bits(x) & bit_mask(FRACTION_BITS), x < 2 ? 0 : ROOT_ROWS);
    return strcmp(name, "exp2") == 0 ? 2 * value : value;
}

float model_nvidia_sine(float angle, bool is_cosine)
{
    uint64_t phase = (uint64_t)ldexp(truncated(fabs((double)angle) * TURNS_A_RADIAN), FRACTION_BITS + 2);
    uint64_t quadrant = (phase >> FRACTION_BITS) + is_cosine;
    float value = nvidia_lookup("sin", (quadrant & 1 ? ~phase : phase) & bit_mask(FRACTION_BITS), 0);
    return (quadrant >> 1 & 1) != (!is_cosine && angle < 0) ? -value : value;
}

/* `turns` is within an octant. The file has a line for each row of the sine, and then of the cosine. */
static double amd_lookup(double turns, bool is_cosine)
{
    static double rows[2 * AMD_ROWS][4];
    if (rows[AMD_ROWS][0] == 0) {
        char *at = read_text(require_path(HARDWARE "amd-rdna3/sin-cos-rows.csv"));
        for (size_t i = 0; i < COUNT_OF(rows); i++) {
            at = strchr(strchr(strchr(at, '\n'), ',') + 1, ',');
            for (size_t k = 0; k < COUNT_OF(rows[i]); k++)
                rows[i][k] = strtod(at + 1, &at);
        }
    }
    double position = turns * 8 * AMD_ROWS;
    int row = MIN((int)position, AMD_ROWS - 1);
    const double *c = rows[is_cosine * AMD_ROWS + row], x = position - row;
    return ldexp(c[0] + x * (c[1] + x * (c[2] + x * c[3])), -26);
}

float model_amd_sine(float turns, bool is_cosine)
{
    double quadrants = 4 * fabs((double)turns) + is_cosine, within = (quadrants - floor(quadrants)) / 4;
    uint64_t quadrant = (uint64_t)quadrants;
    within = quadrant & 1 ? 0.25 - within : within;
    float value = truncated(within > 0.125 ? amd_lookup(0.25 - within, true) : amd_lookup(within, false));
    return (quadrant >> 1 & 1) != (!is_cosine && turns < 0) ? -value : value;
}

float model_amd_turns(float angle)
{
    return angle * TURNS_A_RADIAN;
}
