/* How the user wants a model shown. The command line and a scene file spell the values alike. */
#pragma once

#include "base/error.h"
#include "client/scene/linear.h"

typedef enum staging_background {
    STAGING_DEFAULT_BACKGROUND, /* the environment, or else the studio's wall */
    STAGING_PLAIN_BACKGROUND,
    STAGING_NO_BACKGROUND
} staging_background;

/* Zeroed, it asks for nothing. */
typedef struct staging {
    const char *environment, *variant;
    staging_background background;
    vec3 background_color; /* linear */
    bool has_exposure, has_orbit, turntable, shadows;
    double exposure;   /* in stops */
    double yaw, pitch; /* in radians */
    char up;           /* 'y' or 'z' */
} staging;

/* Each takes a `staging` as its second argument, so that it can be an option's reader. The error says what
 * was expected. */
typedef bool staging_reader(const char *text, void *into, tw_error *error);
staging_reader staging_read_background, staging_read_exposure, staging_read_orbit, staging_read_up;

/* The name of an option that is set, or NULL. */
const char *staging_find_set(const staging *s);
