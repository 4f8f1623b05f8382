layout(push_constant) uniform tilewave_draw {
    mat4 model_view;
    mat3 normal_to_view;
} draw;
