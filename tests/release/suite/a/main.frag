void mainImage(out vec4 c, vec2 p) { c = vec4(1, p.y / 32., 0, 1); }
