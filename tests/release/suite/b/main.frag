void mainImage(out vec4 c, vec2 p) { c = vec4(0, p.x / 32., 1, 1); }
