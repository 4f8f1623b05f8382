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
    double pan[2];     /* to the right and up, in halves of the picture's height before the dolly */
} camera_orbit;

typedef struct camera_view {
    mat4 view;
    mat4 projection; /* to Vulkan's clip space, with up at the picture's first row */
} camera_view;

/* A camera that fits its subject, and looks from so many radians to the right of the front and above it. */
camera camera_framing(double yaw, double pitch);
/* One that looks from a little above and to the right. */
camera camera_default(void);
/* Makes the subject an upright cylinder, which fits the picture however far the camera goes round it. */
void camera_fit_cylinder(camera *c, vec3 centre, double radius, double half_height);

/* Sets the pose from a transform that may scale or shear. False, with no change, if that has no direction. */
bool camera_place(camera *c, const mat4 *world);

camera_view camera_look(const camera *c, const camera_orbit *orbit, double aspect);

/* Where an orbit takes an eye that starts at (0, 0, 3) and looks at the origin. */
vec3 camera_orbit_eye(const camera_orbit *orbit);
