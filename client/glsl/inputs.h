/* Shadertoy's uniforms, as GLSL declares them and as the renderer fills them in. */
#pragma once

#include "base/util.h"
#include "client/glsl/bindings.h"

#define GLSL_INPUTS_BLOCK "tilewave_inputs"
#define GLSL_INPUTS_MEMBERS                                                                        \
    "vec3 iResolution; float iTime; vec4 iMouse; vec4 iDate; float iTimeDelta; float iFrameRate; " \
    "int iFrame; float iSampleRate; float iChannelTime[4]; vec3 iChannelResolution[4]; "           \
    "vec3 tilewave_eye; int tilewave_face;"

/* The std140 layout of those members. */
typedef struct glsl_inputs {
    float resolution[3];
    float time;
    float mouse[4];
    float date[4];
    float time_delta;
    float frame_rate;
    int32_t frame;
    float sample_rate;
    float channel_time[BINDING_CHANNEL_COUNT][4];
    float channel_resolution[BINDING_CHANNEL_COUNT][4];
    float eye[3]; /* glslViewer's u_camera */
    int32_t face; /* of the cube map that is being drawn */
} glsl_inputs;
