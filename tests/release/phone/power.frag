void mainImage(out vec4 c, vec2 p) { c = vec4(pow(p.x - 8., 2.5) > 0., 0.5, 0, 1); }
