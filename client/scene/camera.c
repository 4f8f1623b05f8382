/* Computes the view and projection matrices. It frames the subject, applies the user's orbit, and fits the
 * near and far planes to the subject's bounding sphere. */
#include "client/scene/camera.h"

static const vec3 world_up = {0, 1, 0};

static mat4 turn(const mat4 *pose, double yaw, double pitch)
{
    vec3 axes[3];
    for (int i = 0; i < 3; i++)
        axes[i] = vec3_rotate(vec3_rotate(mat4_column(pose, i), mat4_column(pose, 0), -pitch), world_up, yaw);
    return mat4_from_axes(axes[0], axes[1], axes[2], (vec3){0, 0, 0});
}

camera camera_framing(double yaw, double pitch)
{
    mat4 front = mat4_identity();
    return (camera){.pose = turn(&front, yaw, pitch), .tan_half_fov = 0.27, .fits_subject = true};
}

camera camera_default(void)
{
    return camera_framing(0.3, 0.22);
}

void camera_fit_cylinder(camera *c, vec3 centre, double radius, double half_height)
{
    mat4 view = mat4_invert_rigid(&c->pose);
    vec3 up = mat4_direction(&view, world_up), seen = mat4_point(&view, centre);
    double level = MAX(up.y, -up.y), tilt = MAX(up.z, -up.z);
    vec3 half_size = {radius, half_height * level + radius * tilt, radius * level + half_height * tilt};
    c->subject = (box3){vec3_subtract(seen, half_size), vec3_add(seen, half_size)};
}

bool camera_place(camera *c, const mat4 *world)
{
    vec3 back = vec3_normalize(mat4_column(world, 2));
    vec3 right = vec3_normalize(vec3_cross(mat4_column(world, 1), back));
    if (!(vec3_length(right) > 0))
        return false;
    c->pose = mat4_from_axes(right, vec3_cross(back, right), back, mat4_column(world, 3));
    return true;
}

/* From the subject's centre, the distance at which its nearest face fits the picture with a margin. */
static double fitting_distance(const camera *c, vec3 half_size, double aspect)
{
    double distance = half_size.z + 1.06 * MAX(half_size.y, half_size.x / aspect) / c->tan_half_fov;
    return distance > 0 ? distance : 1;
}

static mat4 project(const camera *c, double scale, double aspect, double z_near, double z_far)
{
    mat4 p = {0};
    bool perspective = c->tan_half_fov > 0;
    double half_height = perspective ? c->tan_half_fov : c->half_height * scale;
    p.m[0][0] = 1 / (half_height * aspect);
    p.m[1][1] = -1 / half_height;
    p.m[2][2] = (perspective ? z_far : 1) / (z_near - z_far);
    p.m[3][2] = z_near * p.m[2][2];
    p.m[2][3] = perspective ? -1 : 0;
    p.m[3][3] = perspective ? 0 : 1;
    return p;
}

camera_view camera_look(const camera *c, const camera_orbit *orbit, double aspect)
{
    vec3 centre = box3_centre(&c->subject), half_size = vec3_subtract(c->subject.high, centre);
    double radius = vec3_length(half_size) > 0 ? 1.01 * vec3_length(half_size) : 1;
    double distance = c->fits_subject ? fitting_distance(c, half_size, aspect) : MAX(-centre.z, radius / 8);
    vec3 pivot = mat4_point(&c->pose, c->fits_subject ? centre : (vec3){0, 0, -distance});

    mat4 axes = turn(&c->pose, orbit->yaw, orbit->pitch);
    vec3 eye = vec3_add(pivot, vec3_scale(mat4_column(&axes, 2), distance * (1 + orbit->dolly)));
    double half_height = c->tan_half_fov > 0 ? c->tan_half_fov * distance : c->half_height;
    for (int axis = 0; axis < 2; axis++) {
        if (orbit->pan[axis] != 0)
            eye = vec3_add(eye, vec3_scale(mat4_column(&axes, axis), orbit->pan[axis] * half_height));
    }
    mat4 pose = mat4_from_axes(mat4_column(&axes, 0), mat4_column(&axes, 1), mat4_column(&axes, 2), eye);
    camera_view result = {.view = mat4_invert_rigid(&pose)};

    /* Depth is most precise when its range hugs the subject. */
    double depth = -mat4_point(&result.view, mat4_point(&c->pose, centre)).z;
    double reach = MAX(radius, 1.01 * c->reach);
    double z_near = MAX(depth - reach, c->z_near > 0 ? c->z_near : radius / 256);
    double z_far = c->z_far > 0 ? MIN(depth + reach, c->z_far * MAX(1, 1 + orbit->dolly)) : depth + reach;
    if (c->keeps_depth_range) {
        z_near = c->z_near;
        z_far = c->z_far;
    }
    result.projection = project(c, 1 + orbit->dolly, aspect, z_near, MAX(z_far, z_near * 1.001));
    return result;
}

vec3 camera_orbit_eye(const camera_orbit *orbit)
{
    const double distance = 3;
    mat4 front = mat4_identity(), axes = turn(&front, orbit->yaw, orbit->pitch);
    return vec3_scale(mat4_column(&axes, 2), distance * (1 + orbit->dolly));
}
