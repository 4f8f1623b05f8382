/* Poses a model. We evaluate the tracks, multiply the transforms from the roots down, update what is
 * attached to each node, and then morph and skin the meshes. */
#include "client/scene/rig.h"

enum {
    /* The extent of a motion is taken from evenly spaced poses: fewer for a large model. */
    MOST_SAMPLED_POSES = 48,
    FEWEST_SAMPLED_POSES = 3,
    SAMPLED_VERTEX_BUDGET = 8000000
};

static void update_world_transforms(const rig *r)
{
    array_foreach (each, &r->nodes) {
        rig_node *n = *each;
        const double *t = n->translation, *s = n->scale;
        n->world = n->matrix ? *n->matrix
                             : mat4_compose((vec3){t[0], t[1], t[2]}, n->rotation, (vec3){s[0], s[1], s[2]});
        if (n->parent)
            n->world = mat4_multiply(&n->parent->world, &n->world);
    }
    array_foreach (joint, &r->joints)
        *joint->posed = mat4_multiply(&joint->node->world, &joint->inverse_bind);
}

static void measure(scene_mesh *mesh)
{
    mat4 identity = mat4_identity();
    mesh->bounds = box3_empty();
    scene_mesh_bounds(mesh, &identity, &mesh->bounds);
}

static void update_attachments(scene *s)
{
    const rig *r = s->rig;
    array_foreach (pass, &s->passes) {
        array_foreach (draw, &(*pass)->draws) {
            if (draw->follows)
                draw->transform = *draw->follows;
        }
    }
    for (size_t i = 0; i < r->light_nodes.count; i++) {
        const mat4 *world = &r->light_nodes.data[i]->world;
        s->lights.data[i].position = mat4_column(world, 3);
        s->lights.data[i].direction = vec3_normalize(vec3_scale(mat4_column(world, 2), -1));
    }
    if (r->camera_node)
        camera_place(&s->camera, &r->camera_node->world);
}

static void take_pose(scene *s, double time)
{
    rig *r = s->rig;
    r->time = time;
    array_foreach (t, &r->tracks)
        track_apply(t, time);
    update_world_transforms(r);
    update_attachments(s);
    array_foreach (deformed, &r->deformed_meshes) {
        deform_apply(deformed->shape, &deformed->pose, deformed->posed);
        measure(deformed->mesh);
    }
}

/* Looser than scene_bounds_seen_by, but it reads no vertices. */
static box3 rough_bounds(const scene *s)
{
    mat4 view = mat4_invert_rigid(&s->camera.pose);
    box3 bounds = box3_empty();
    array_foreach (draw, &scene_last_pass(s)->draws) {
        mat4 model_view = mat4_multiply(&view, &draw->transform);
        if (draw->mesh)
            box3_include_box(&bounds, &draw->mesh->bounds, &model_view);
    }
    return bounds;
}

/* Keeps all that has moved within the camera's range of depths. */
static void follow_subject(scene *s)
{
    camera *c = &s->camera;
    box3 now = rough_bounds(s);
    if (c->fits_subject)
        c->reach =
            vec3_length(vec3_subtract(box3_centre(&now), box3_centre(&c->subject))) + box3_radius(&now);
    else if (!c->keeps_depth_range)
        c->subject = now;
}

double rig_duration(const scene *s)
{
    double duration = 0;
    for (size_t i = 0; s->rig && i < s->rig->tracks.count; i++)
        duration = MAX(duration, s->rig->tracks.data[i].period);
    return duration;
}

static void bound_motion(scene *s)
{
    double duration = rig_duration(s);
    uint64_t poses = CLAMP(SAMPLED_VERTEX_BUDGET /
                               (s->drawn_vertex_count + s->rig->deformed_meshes.count + s->rig->nodes.count),
                           FEWEST_SAMPLED_POSES, MOST_SAMPLED_POSES);
    mat4 identity = mat4_identity();
    for (uint64_t i = poses; i > 0; i--) {
        take_pose(s, duration * (double)i / (double)poses);
        box3 bounds = scene_bounds_seen_by(s, &s->camera);
        box3_include_box(&s->camera.subject, &bounds, &identity);
    }
    take_pose(s, 0);
}

void rig_start(scene *s)
{
    take_pose(s, 0);
    array_foreach (mesh, &s->meshes) {
        if (!(*mesh)->changes)
            measure(*mesh);
    }
    s->camera.subject = scene_bounds_seen_by(s, &s->camera);
    if (!s->rig->tracks.count)
        return;
    if (s->camera.fits_subject)
        bound_motion(s);
    follow_subject(s);
}

bool rig_pose(scene *s, double time)
{
    if (!s->rig || !s->rig->tracks.count || time == s->rig->time)
        return false;
    take_pose(s, time);
    follow_subject(s);
    return true;
}
