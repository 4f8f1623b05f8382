uniform vec3 tint;
void mainImage(out vec4 c, vec2 p) { c = vec4(tint, 1) * texture(iChannel0, p / iResolution.xy); }
