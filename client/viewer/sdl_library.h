/* SDL, loaded when a window is first needed. */
#pragma once

#include <SDL.h>

#include "base/error.h"
#include "base/os/library.h"

/* clang-format off */
#define SDL_LIBRARY_FUNCTIONS(X) \
    X(SDL_, ConvertPixels) X(SDL_, CreateWindow) X(SDL_, Delay) X(SDL_, DestroyWindow) \
    X(SDL_, GetCurrentVideoDriver) X(SDL_, GetError) X(SDL_, GetModState) X(SDL_, GetWindowSurface) \
    X(SDL_, GetWindowTitle) X(SDL_, Init) X(SDL_, PollEvent) X(SDL_, Quit) X(SDL_, SetHint) \
    X(SDL_, SetWindowSize) X(SDL_, SetWindowTitle) X(SDL_, UpdateWindowSurface)
/* clang-format on */

typedef LIBRARY_TABLE(SDL_LIBRARY_FUNCTIONS) sdl_library;

/* The library stays loaded until the process ends. */
bool sdl_library_load(sdl_library *sdl, tw_error *error);
