/* A scene file's camera: the one it states, or one that frames its meshes. */
#include <math.h>

#include "client/load/scenefile/reader.h"
#include "client/scene/rig.h"

static double read_positive(doc_value object, const char *key, double fallback)
{
    double number = doc_number(doc_member(object, key), fallback);
    if (!(number > 0))
        doc_fail(doc_member(object, key), "expected a number above 0");
    return number;
}

static void read_lens(doc_value value, camera *c)
{
    if (doc_member(value, "height").json) {
        scenefile_refuse_keys(value, "fov", "height");
        c->half_height = read_positive(value, "height", 1) / 2;
        return;
    }
    double half_fov = read_positive(value, "fov", 45) * M_PI / 360;
    if (half_fov >= M_PI / 2)
        doc_fail(doc_member(value, "fov"), "expected less than 180 degrees");
    c->tan_half_fov = angle_sin(half_fov) / angle_cos(half_fov);
}

static camera read_stated(doc_value value)
{
    scenefile_check_keys(value, "position target up fov height near far");
    vec3 position = scenefile_vector(doc_required(value, "position"), (vec3){0});
    vec3 offset = vec3_subtract(position, scenefile_vector(doc_member(value, "target"), (vec3){0}));
    vec3 back = vec3_normalize(offset);
    vec3 right = vec3_normalize(vec3_cross(scenefile_vector(doc_member(value, "up"), (vec3){0, 1, 0}), back));
    if (!(vec3_length(right) > 0))
        doc_fail(value, "the line from 'position' to 'target' has no length, or runs along 'up'");

    double distance = vec3_length(offset);
    camera c = {.pose = mat4_from_axes(right, vec3_cross(back, right), back, position),
                .z_near = read_positive(value, "near", distance / 64),
                .z_far = read_positive(value, "far", distance * 64),
                .subject = {{0, 0, -distance * 2}, {0, 0, 0}},
                .keeps_depth_range = true};
    if (c.z_far <= c.z_near)
        doc_fail(value, "'far' (%g) must be beyond 'near' (%g)", c.z_far, c.z_near);
    read_lens(value, &c);
    return c;
}

/* Its depth range is generous, since a vertex shader may move what it frames. */
static camera frame_meshes(const scene *s)
{
    camera c = camera_default();
    c.subject = scene_bounds_seen_by(s, &c);
    if (c.subject.low.x > c.subject.high.x)
        c.subject = (box3){{-1, -1, -1}, {1, 1, 1}};
    double size = vec3_length(vec3_subtract(c.subject.high, c.subject.low));
    c.z_near = size / 64;
    c.z_far = size * 64;
    c.keeps_depth_range = size > 0;
    return c;
}

void scenefile_read_camera(doc_value value)
{
    scene *s = value.reader->scene;
    bool has_meshes = s->rig ? s->meshes.count > 0 : scenefile_of(value)->has_meshes;
    const scene_options *options = scenefile_of(value)->options;
    if (s->rig && (options->camera || options->staging.has_orbit))
        return;
    if (value.json)
        s->camera = read_stated(value);
    else if (has_meshes && !s->has_camera)
        s->camera = frame_meshes(s);
    if (value.json && s->rig)
        s->rig->camera_node = NULL;
    s->has_camera = value.json || has_meshes;
}
