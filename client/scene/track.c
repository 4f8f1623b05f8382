/* Evaluates glTF keyframes. A binary search finds the two keys around the time. Between them we step,
 * interpolate linearly (by slerp, for a rotation), or follow a cubic Hermite spline. */
#include "client/scene/track.h"

#include <math.h>

#include "client/scene/linear.h"

/* A float, as the keys' times are, so that 0.1 falls on the key at 0.1. The remainder is exact in any libm.
 */
static float time_in_period(const track *t, double time)
{
    return (float)time > t->period && t->period > 0 ? (float)fmod(time, t->period) : (float)time;
}

/* The last key that is not after the time, or else the first. */
static uint32_t find_key(const track *t, float time)
{
    uint32_t low = 0, high = t->key_count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(t->times[middle] <= time ? &low : &high) = middle;
    }
    return low;
}

static const float *value_of(const track *t, size_t key)
{
    return t->keys + (t->interpolation == TRACK_CUBIC ? 3 * key + 1 : key) * t->width;
}

/* The weights of two unit quaternions that turn at a steady rate, the short way round. */
static void slerp_weights(const float *from, const float *to, double share, double weights[2])
{
    double difference = 0, sum = 0;
    for (int i = 0; i < 4; i++) {
        difference += ((double)from[i] - to[i]) * ((double)from[i] - to[i]);
        sum += ((double)from[i] + to[i]) * ((double)from[i] + to[i]);
    }
    if (MIN(difference, sum) > 0) {
        double angle = 2 * angle_atan(sqrt(MIN(difference, sum) / MAX(difference, sum)));
        weights[0] = angle_sin(angle * (1 - share)) / angle_sin(angle);
        weights[1] = angle_sin(angle * share) / angle_sin(angle);
    }
    if (sum < difference)
        weights[1] = -weights[1];
}

static void mix(const track *t, const float *from, const float *to, double share)
{
    double weights[2] = {1 - share, share};
    if (t->is_rotation)
        slerp_weights(from, to, share, weights);
    for (uint32_t i = 0; i < t->width; i++)
        t->target[i] = weights[0] * from[i] + weights[1] * to[i];
}

/* Hermite's spline. The slopes are by the second. */
static void follow_spline(const track *t, const float *from, const float *to, double share, double seconds)
{
    const float *slope_out = from + t->width, *slope_in = to - t->width;
    double rest = 1 - share, arrived = share * share * (3 - 2 * share);
    for (uint32_t i = 0; i < t->width; i++)
        t->target[i] = (1 - arrived) * from[i] + arrived * to[i] +
                       seconds * share * rest * (rest * slope_out[i] - share * slope_in[i]);
}

void track_apply(const track *t, double time)
{
    float now = time_in_period(t, time);
    uint32_t key = find_key(t, now);
    const float *from = value_of(t, key);
    if (t->interpolation == TRACK_STEP || now <= t->times[key] || key + 1 == t->key_count) {
        for (uint32_t i = 0; i < t->width; i++)
            t->target[i] = from[i];
        return;
    }
    double seconds = (double)t->times[key + 1] - t->times[key];
    double share = ((double)now - t->times[key]) / seconds;
    if (t->interpolation == TRACK_CUBIC)
        follow_spline(t, from, value_of(t, key + 1), share, seconds);
    else
        mix(t, from, value_of(t, key + 1), share);
}
