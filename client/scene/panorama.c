/* Maps between directions and the texels of a panorama, and resamples one as a cube map. */
#include "client/scene/panorama.h"

#include <math.h>

#include "client/scene/scene.h"

enum {
    SMALLEST_FACE = 16,
    LARGEST_FACE = 1024
};

vec3 panorama_direction(const picture *p, uint32_t x, uint32_t y)
{
    double longitude = 2 * M_PI * ((x + 0.5) / p->width - 0.5),
           latitude = M_PI * (0.5 - (y + 0.5) / p->height);
    double across = angle_cos(latitude);
    return (vec3){across * angle_sin(longitude), angle_sin(latitude), -across * angle_cos(longitude)};
}

/* atan2, with the same bits on every machine. */
static double angle_of(double y, double x)
{
    if (fabs(y) > fabs(x))
        return copysign(M_PI / 2, y) - angle_atan(x / y);
    return x == 0 ? 0 : angle_atan(y / x) + (x < 0 ? copysign(M_PI, y) : 0);
}

/* The direction through a point of a face, where s and t run from -1 to 1. */
static vec3 face_direction(uint32_t face, double s, double t)
{
    const vec3 directions[SCENE_CUBE_FACES] = {{1, -t, -s}, {-1, -t, s}, {s, 1, t},
                                               {s, -1, -t}, {s, -t, 1},  {-s, -t, -1}};
    return directions[face];
}

static void copy_bilinear(const picture *from, double u, double v, picture *to, size_t pixel)
{
    double x = (u + 1) * from->width - 0.5, y = CLAMP(v * from->height - 0.5, 0, from->height - 1);
    size_t left = (size_t)x % from->width, right = (left + 1) % from->width;
    size_t top = (size_t)y * from->width, bottom = MIN((size_t)y + 1, from->height - 1) * from->width;
    double across = x - floor(x), down = y - floor(y);
    for (int c = 0; c < 4; c++) {
        double upper =
            picture_value(from, top + left, c) * (1 - across) + picture_value(from, top + right, c) * across;
        double lower = picture_value(from, bottom + left, c) * (1 - across) +
                       picture_value(from, bottom + right, c) * across;
        picture_set_value(to, pixel, c, (float)(upper * (1 - down) + lower * down));
    }
}

bool panorama_to_cube_map(arena *a, picture *p, bool is_bottom_up, tw_error *error)
{
    if (p->width == SCENE_CUBE_FACES * p->height || p->height == SCENE_CUBE_FACES * p->width)
        return picture_stack_squares(a, p, error);
    const picture from = *p;
    uint32_t side = SMALLEST_FACE;
    while (side < LARGEST_FACE && side * 3 < from.width)
        side *= 2;
    p->width = side;
    p->height = SCENE_CUBE_FACES * side;
    if (!picture_allocate(a, p, error))
        return false;
    for (uint32_t y = 0; y < p->height; y++) {
        for (uint32_t x = 0; x < side; x++) {
            vec3 d = face_direction(y / side, (2.0 * x + 1) / side - 1, (2.0 * (y % side) + 1) / side - 1);
            double height = angle_of(d.y, sqrt(d.x * d.x + d.z * d.z)) / M_PI;
            copy_bilinear(&from, 0.5 + angle_of(d.x, -d.z) / (2 * M_PI),
                          is_bottom_up ? 0.5 + height : 0.5 - height, p, (size_t)y * side + x);
        }
    }
    return true;
}
