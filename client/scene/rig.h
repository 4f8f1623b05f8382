/* The scene graph of an animated model: a tree of nodes, the keyframe tracks that drive them, and the
 * draws, joints, lights and camera that are attached to them.
 *
 * A pose depends on the time alone, never on the poses before it. */
#pragma once

#include "client/scene/deform.h"
#include "client/scene/track.h"

typedef struct rig_node {
    const struct rig_node *parent;
    const mat4 *matrix; /* if not NULL, in place of the next three */
    double translation[3], rotation[4], scale[3];
    mat4 world;
} rig_node;

typedef struct rig_joint {
    const rig_node *node;
    mat4 inverse_bind;
    mat4 *posed;
} rig_joint;

/* A mesh whose vertices are made from a shape. */
typedef struct rig_deformed_mesh {
    scene_mesh *mesh;
    const deform_shape *shape;
    deform_pose pose;
    float *posed[SCENE_ATTRIBUTE_COUNT];
} rig_deformed_mesh;

typedef struct rig {
    ARRAY(rig_node *) nodes; /* each after its parent */
    ARRAY(track) tracks;
    ARRAY(rig_joint) joints;
    ARRAY(rig_deformed_mesh) deformed_meshes;
    ARRAY(const rig_node *) light_nodes; /* for the scene's lights */
    const rig_node *camera_node;         /* NULL leaves the camera in place */
    double time;                         /* of the pose */
} rig;

/* Poses the model at time 0 and sets the camera's subject. The scene must still have its `bulk` arena. If
 * the camera frames the model automatically, the subject bounds the whole animation, so that the camera
 * need not move. */
void rig_start(scene *s);

/* Moves the scene's draws, vertices, lights and camera to where they are at that time. False if they were
 * there already, as in any scene without animation. */
bool rig_pose(scene *s, double time);

/* The seconds after which the animation has played once; 0 for a scene without one. */
double rig_duration(const scene *s);
