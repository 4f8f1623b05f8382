void mainImage(out vec4 c, vec2 p) { c = vec4(p / iResolution.xy, iTime, 1); }
