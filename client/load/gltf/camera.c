/* The model's camera: the one that the user chooses, the scene's first, or one that frames the model. */
#include <math.h>

#include "client/load/gltf/reader.h"

static camera read_lens(doc_value value)
{
    camera c = {.pose = mat4_identity()};
    doc_value lens = doc_member(value, "orthographic");
    if (lens.json) {
        c.half_height = fabs(doc_number(doc_required(lens, "ymag"), 0));
    } else {
        lens = doc_required(value, "perspective");
        double half_fov = doc_number(doc_required(lens, "yfov"), 0) / 2;
        c.tan_half_fov = half_fov > 0 && half_fov < M_PI / 2 ? angle_sin(half_fov) / angle_cos(half_fov) : 0;
    }
    if (c.half_height == 0 && c.tan_half_fov == 0)
        doc_fail(lens, "the field of view is out of range");
    c.z_near = doc_number(doc_member(lens, "znear"), 0);
    c.z_far = doc_number(doc_member(lens, "zfar"), 0);
    return c;
}

static doc_value camera_of(const gltf_node *n)
{
    return gltf_follow(doc_member(n->value, "camera"), "cameras");
}

static const gltf_node *first_shown(const gltf_reader *r)
{
    array_foreach (n, &r->nodes) {
        if (n->root->in_scene && camera_of(n).json)
            return n;
    }
    return NULL;
}

/* One that is shown, if there is such. */
static const gltf_node *holder_of(const gltf_reader *r, doc_value chosen)
{
    const gltf_node *holder = NULL;
    array_foreach (n, &r->nodes) {
        if (camera_of(n).json == chosen.json && (!holder || n->root->in_scene > holder->root->in_scene))
            holder = n;
    }
    if (!holder)
        doc_fail(chosen, "no node holds this camera");
    return holder;
}

void gltf_read_camera(doc_reader *file)
{
    const gltf_reader *r = gltf_of(file);
    const staging *staged = &r->options->staging;
    const gltf_node *n = NULL;
    if (r->options->camera) {
        doc_value chosen = gltf_choose(doc_root(file), "camera", r->options->camera);
        n = chosen.json ? holder_of(r, chosen) : NULL;
    } else if (!staged->has_orbit && !staged->turntable) {
        n = first_shown(r);
    }
    if (n && staged->has_orbit)
        doc_fail(doc_root(file), "--orbit and --camera each choose the view; give only one");
    scene *s = file->scene;
    s->has_camera = true;
    s->camera = n                   ? read_lens(camera_of(n))
                : staged->has_orbit ? camera_framing(staged->yaw, staged->pitch)
                                    : camera_default();
    s->rig->camera_node = n ? n->transform : NULL;
}
