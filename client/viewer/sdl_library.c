/* Loads SDL with dlopen. It depends on some fifty libraries for sound and windows. If the command linked it,
 * every subcommand would spend longer on loading those than on drawing a small picture. */
#include "client/viewer/sdl_library.h"

bool sdl_library_load(sdl_library *sdl, tw_error *error)
{
    return LIBRARY_LOAD(sdl, SDL_LIBRARY_FUNCTIONS, "libSDL2-2.0.so.0") ||
           error_set(error, "tilewave view: a window needs the library SDL 2; install it (libsdl2-2.0-0 on "
                            "Debian and Ubuntu)");
}
