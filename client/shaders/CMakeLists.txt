# Compiled now, so that models start without compiling GLSL.
tilewave_shaders(shaders shader)
