#include "demo/glsl/bindings.h"

layout(std140, binding = BINDING_CAMERA) uniform tilewave_camera {
    mat4 view;
    mat4 projection;
} camera;
