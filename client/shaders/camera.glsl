#include "client/glsl/bindings.h"

// In view space.
struct punctual_light {
    vec3 position;
    float inverse_range_squared; // 0 for no limit; negative for a directional light
    vec3 direction;
    float cone_scale;
    vec3 color;
    float cone_offset;
};

layout(std140, binding = BINDING_CAMERA) uniform tilewave_camera {
    mat4 view;
    mat4 projection;
    punctual_light lights[BINDING_CAMERA_LIGHTS];
} camera;
