/* Where a scene is seen from. */
#pragma once

#include "client/scene/linear.h"

typedef struct camera {
    mat4 pose;              /* a rotation and a translation; the camera looks down its -z */
    double tan_half_fov;    /* vertical; 0 for an orthographic camera */
    double half_height;     /* of an orthographic view */
    double z_near, z_far;   /* either is 0 to leave it to the subject's size */
    box3 subject;           /* all that is drawn, in the camera's own space */
    double reach;           /* how far from its centre a moving subject now goes, if that is farther */
    bool fits_subject;      /* whether it moves so that the subject fills a picture of any shape */
    bool keeps_depth_range; /* z_near and z_far are used as they are */
} camera;

/* How the user has moved the camera about its subject. Zero leaves it where it was. */
typedef struct camera_orbit {
    double yaw, pitch; /* radians */
    double dolly;      /* as a share of the distance to the subject; above -1 */
} camera_orbit;

typedef struct camera_view {
    mat4 view;
    mat4 projection; /* to Vulkan's clip space, with up at the picture's first row */
} camera_view;

/* A camera that looks from the front, a little above and to the right, and fits its subject. */
camera camera_default(void);

/* Sets the pose from a transform that may scale or shear. False, with no change, if that has no direction. */
bool camera_place(camera *c, const mat4 *world);

camera_view camera_look(const camera *c, const camera_orbit *orbit, double aspect);
