// What the stages share. The matrix and the camera's position are filled in because of their names.
layout(binding = 0) uniform Land {
    mat4 modelViewProjectionMatrix;
    vec3 cameraPosition;
    float detail;
};

float height_at(vec2 place)
{
    float far = smoothstep(-2.0, 12.0, -place.y);
    return (0.35 + 1.1 * far) * sin(0.45 * place.x + 0.6) * cos(0.38 * place.y) + 1.6 * far * far +
           0.12 * sin(1.3 * place.x - 0.9 * place.y);
}

vec3 normal_at(vec2 place)
{
    const vec2 STEP = vec2(0.05, 0.0);
    float here = height_at(place);
    return normalize(vec3(here - height_at(place + STEP), STEP.x, here - height_at(place + STEP.yx)));
}
