/* KHR_lights_punctual: directional, point and spot lights. */
#include <math.h>

#include "client/load/gltf/reader.h"

static const char extension[] = "KHR_lights_punctual";

/* The most that one light may give a white surface at the model's centre; 1 makes it white. */
static const double brightest_shown = 3;

static void read_cone(doc_value spot, scene_light *light)
{
    double inner = angle_cos(doc_number(doc_member(spot, "innerConeAngle"), 0));
    double outer = angle_cos(doc_number(doc_member(spot, "outerConeAngle"), M_PI / 4));
    light->cone_scale = 1 / MAX(inner - outer, 0.001);
    light->cone_offset = -outer * light->cone_scale;
}

static scene_light read_light(doc_value value)
{
    doc_value type_value = doc_required(value, "type");
    const char *type = doc_text(type_value, "");
    double color[3] = {1, 1, 1};
    doc_numbers(doc_member(value, "color"), color, 3);
    double intensity = doc_number(doc_member(value, "intensity"), 1);
    /* A matt surface spreads the light that it gets over pi steradians. */
    scene_light light = {.color = vec3_scale((vec3){color[0], color[1], color[2]}, MAX(intensity, 0) / M_PI),
                         .is_directional = strcmp(type, "directional") == 0,
                         .range = doc_number(doc_member(value, "range"), 0),
                         .cone_offset = 1};
    if (strcmp(type, "spot") == 0)
        read_cone(doc_member(value, "spot"), &light);
    else if (!light.is_directional && strcmp(type, "point") != 0)
        doc_fail(type_value, "'%s' is not directional, point or spot", type);
    return light;
}

void gltf_read_lights(doc_reader *r)
{
    scene *s = r->scene;
    doc_value list = doc_member(gltf_extension(doc_root(r), extension), "lights");
    array_foreach (n, &gltf_of(r)->nodes) {
        doc_value index = doc_member(gltf_extension(n->value, extension), "light");
        if (!index.json || !gltf_is_shown(n))
            continue;
        if (s->lights.count == BINDING_CAMERA_LIGHTS) {
            scene_warn(s, "only the first %d lights shine", BINDING_CAMERA_LIGHTS);
            return;
        }
        array_push(&s->memory, &s->lights, read_light(gltf_follow_in(index, list, "lights")));
        array_push(&s->memory, &s->rig->light_nodes, n->transform);
    }
}

/* Files give real units, such as a sun of 100,000 lux, and leave the exposure to the viewer. A light among
 * the model's parts counts as if it were at its edge. */
void gltf_expose_lights(scene *s)
{
    vec3 centre = mat4_point(&s->camera.pose, box3_centre(&s->camera.subject));
    double brightest = brightest_shown;
    array_foreach (light, &s->lights) {
        double distance =
            MAX(vec3_length(vec3_subtract(light->position, centre)), box3_radius(&s->camera.subject));
        double peak = MAX(light->color.x, MAX(light->color.y, light->color.z));
        brightest =
            MAX(brightest, light->is_directional || distance == 0 ? peak : peak / distance / distance);
    }
    array_foreach (light, &s->lights)
        light->color = vec3_scale(light->color, brightest_shown / brightest);
}
