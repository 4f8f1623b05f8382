/* SDL, loaded when a window is first needed. */
#pragma once

#include <SDL.h>

#include "base/error.h"

/* clang-format off */
#define SDL_LIBRARY_FUNCTIONS(X) \
    X(ConvertPixels) X(CreateWindow) X(Delay) X(DestroyWindow) X(GetCurrentVideoDriver) X(GetError) \
    X(GetWindowSurface) X(GetWindowTitle) X(Init) X(PollEvent) X(Quit) X(SetHint) X(SetWindowTitle) \
    X(UpdateWindowSurface)
/* clang-format on */

/* Each member is the function SDL_NAME, with the type that SDL's headers give it. */
typedef struct sdl_library {
#define MEMBER(name) __typeof__(SDL_##name) *(name);
    SDL_LIBRARY_FUNCTIONS(MEMBER)
#undef MEMBER
} sdl_library;

/* The library stays loaded until the process ends. */
bool sdl_library_load(sdl_library *sdl, tw_error *error);
