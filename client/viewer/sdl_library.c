/* Loads SDL with dlopen. It depends on some fifty libraries for sound and windows. If the command linked it,
 * every subcommand would spend longer on loading those than on drawing a small picture. */
#include "client/viewer/sdl_library.h"

#include <dlfcn.h>

bool sdl_library_load(sdl_library *sdl, tw_error *error)
{
    void *library = dlopen("libSDL2-2.0.so.0", RTLD_LAZY);
    bool ok = library;
#define LOOK_UP(name) ok = ok && (sdl->name = (__typeof__(sdl->name))dlsym(library, "SDL_" #name));
    SDL_LIBRARY_FUNCTIONS(LOOK_UP)
#undef LOOK_UP
    return ok || error_set(error, "tilewave view: a window needs the library SDL 2: %s", dlerror());
}
