/* Chooses the animations to play, and turns their channels into tracks. */
#include "client/load/gltf/reader.h"

typedef enum property {
    TRANSLATION,
    ROTATION,
    SCALE,
    WEIGHTS,
    PROPERTY_COUNT
} property;

static const char *const property_names[] = {"translation", "rotation", "scale", "weights"};
static const char *const interpolation_names[] = {
    [TRACK_LINEAR] = "LINEAR", [TRACK_STEP] = "STEP", [TRACK_CUBIC] = "CUBICSPLINE"};

typedef struct channel_target {
    gltf_node *node; /* NULL for a target that only an extension knows */
    property property;
} channel_target;

/* `count` if it is not among them. */
static size_t find_name(const char *name, const char *const *names, size_t count)
{
    size_t i = 0;
    while (i < count && strcmp(name, names[i]) != 0)
        i++;
    return i;
}

static channel_target read_target(doc_value channel)
{
    doc_value target = doc_required(channel, "target"), node = doc_member(target, "node");
    property found = find_name(doc_text(doc_required(target, "path"), ""), property_names, PROPERTY_COUNT);
    return (channel_target){node.json && found < PROPERTY_COUNT ? gltf_follow_node(node) : NULL, found};
}

static bool is_taken(channel_target target)
{
    return target.node && target.node->animated >> target.property & 1;
}

static void read_times(doc_value input, track *t)
{
    t->key_count = gltf_accessor_count(input);
    if (!t->key_count)
        doc_fail(input, "it has no keyframes");
    t->times = gltf_read_floats(input, &input.reader->scene->memory, t->key_count, 1, GLTF_EXACT);
    void **checked = gltf_cached(gltf_follow(input, "accessors"), 0);
    for (uint32_t i = 1; !*checked && i < t->key_count; i++) {
        if (t->times[i] < t->times[i - 1])
            doc_fail(input, "time runs backwards, from %g to %g", t->times[i - 1], t->times[i]);
    }
    *checked = checked;
}

static track_interpolation read_interpolation(doc_value value)
{
    size_t found = find_name(doc_text(value, "LINEAR"), interpolation_names, COUNT_OF(interpolation_names));
    if (found == COUNT_OF(interpolation_names))
        doc_fail(value, "'%s' is not LINEAR, STEP or CUBICSPLINE", doc_text(value, ""));
    return found;
}

static track read_track(doc_value sampler, channel_target target)
{
    arena *memory = &sampler.reader->scene->memory;
    track t = {.interpolation = read_interpolation(doc_member(sampler, "interpolation")),
               .is_rotation = target.property == ROTATION};
    read_times(doc_required(sampler, "input"), &t);
    doc_value output = doc_required(sampler, "output");
    uint32_t value_count = t.key_count * (t.interpolation == TRACK_CUBIC ? 3 : 1);
    if (target.property == WEIGHTS) {
        t.width = gltf_accessor_count(output) / value_count;
        t.keys = gltf_read_floats(output, memory, value_count, 1, GLTF_EXACT);
        t.target = gltf_allocate(output, memory, t.width, sizeof *t.target);
        target.node->weights = (deform_pose){.weights = t.target, .weight_count = t.width};
        return t;
    }
    rig_node *transform = target.node->transform;
    t.width = t.is_rotation ? 4 : 3;
    t.keys = gltf_read_floats(output, memory, value_count, t.width, GLTF_EXACT);
    t.target = (double *[]){transform->translation, transform->rotation, transform->scale}[target.property];
    return t;
}

static void read_animation(doc_value animation)
{
    scene *s = animation.reader->scene;
    doc_value channels = doc_member(animation, "channels"), samplers = doc_member(animation, "samplers");
    size_t first = s->rig->tracks.count;
    float duration = 0;
    for (size_t i = 0; i < doc_length(channels); i++) {
        doc_value channel = doc_item(channels, i);
        channel_target target = read_target(channel);
        if (!target.node || is_taken(target))
            continue;
        target.node->animated |= 1u << target.property;
        if (target.node->transform->matrix && target.property != WEIGHTS) {
            scene_warn(s, "%s is left out: a node that has a 'matrix' cannot move", channel.json_path);
            continue;
        }
        track t = read_track(gltf_follow_in(doc_required(channel, "sampler"), samplers, "samplers"), target);
        duration = MAX(duration, t.times[t.key_count - 1]);
        array_push(&s->memory, &s->rig->tracks, t);
    }
    for (size_t i = first; i < s->rig->tracks.count; i++)
        s->rig->tracks.data[i].period = duration;
}

static bool clashes(doc_value animation)
{
    doc_value channels = doc_member(animation, "channels");
    for (size_t i = 0; i < doc_length(channels); i++) {
        if (is_taken(read_target(doc_item(channels, i))))
            return true;
    }
    return false;
}

/* By default we play every animation that does not move a property which an earlier one moves. Exporters
 * write one animation for each moving object, and those belong together. They also write one for each
 * action of a character, and those exclude one another. */
void gltf_read_animations(doc_reader *r)
{
    const char *choice = gltf_of(r)->options->animation;
    if (choice) {
        read_animation(gltf_choose(doc_root(r), "animation", choice));
        return;
    }
    doc_value list = doc_member(doc_root(r), "animations");
    for (size_t i = 0; i < doc_length(list); i++) {
        if (!clashes(doc_item(list, i)))
            read_animation(doc_item(list, i));
    }
}
