#version 450
// Written for Vulkan. These three members are filled in because of their names.
layout(set = 0, binding = 0) uniform Matrices {
    mat4 modelMatrix;
    mat4 viewMatrix;
    mat4 projectionMatrix;
};

layout(location = 0) in vec3 inPosition;
layout(location = 1) in vec3 inNormal;
layout(location = 2) in vec2 inTexCoord;
layout(location = 0) out vec3 normal;
layout(location = 1) out vec2 uv;

void main()
{
    normal = mat3(modelMatrix) * inNormal;
    uv = inTexCoord;
    gl_Position = projectionMatrix * viewMatrix * modelMatrix * vec4(inPosition, 1.0);
}
