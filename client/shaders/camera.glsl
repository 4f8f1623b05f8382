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
    mat4 to_shadow;      // from view space to the shadow map's clip space
    vec3 shadow_light;   // the direction to it
    float shadow_radius; // half the shadow map's side
    vec4 ground;         // a plane
    vec3 background;
    float exposure;
    vec3 irradiance[9];  // of the environment, in world space
} camera;
