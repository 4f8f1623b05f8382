/* The viewer's loop. Frames are read back and copied to the window, so a driver needs no swapchain. */
#include "client/viewer/viewer.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/os/clock.h"
#include "client/viewer/controls.h"
#include "client/viewer/inspect.h"
#include "client/viewer/sdl_library.h"
#include "client/viewer/watch.h"

static const double shortest_frame = 1.0 / SCENE_FRAME_RATE, poll_period = 0.1, readout_period = 0.5;

typedef struct viewer {
    device *device;
    const char *path;
    render_settings settings;
    player players[2], *shown; /* a reload goes into the other, and is shown only if it works */
    bool is_still;
    tw_error reload_error; /* empty while the files are good */
    watch watch;
    double polled_at;

    sdl_library sdl;
    SDL_Window *window;
    arena frame_memory;
    picture picture;   /* that the window shows, */
    scene_frame drawn; /* and its frame */
    controls controls;
    bool stale; /* the window has to be drawn again, even if paused */

    struct {
        double started_at, drawing;
        unsigned frames;
        char text[64];
    } readout;
} viewer;

static bool sdl_failed(const viewer *v, const char *action, tw_error *error)
{
    return error_set(error, "tilewave view: cannot %s: %s", action, v->sdl.GetError());
}

/* Only a file that was being watched before it was read is sure to have its next save noticed. So a load that
 * comes upon new files is done again. */
static bool load_watched(viewer *v, player *s, tw_error *error)
{
    for (;;) {
        bool ok = player_load(s, v->path, &v->settings.player, error), has_new_files = false;
        array_foreach (path, &s->scene.files)
            has_new_files |= watch_add(&v->watch, *path);
        if (!has_new_files)
            return ok;
        player_close(s);
    }
}

/* The scene has its say on the size and the time once. A reload leaves both where the user has taken them. */
static void adopt_settings(viewer *v, const player *first)
{
    player_settings *settings = &v->settings.player;
    settings->size = first->size;
    settings->size_is_set = true;
    settings->scene.may_go_unused = true; /* an edit may leave a channel out for a while */
    v->controls = controls_start(player_frame_at(first, first->time, SCENE_FRAME_RATE));
    if (v->window)
        v->sdl.SetWindowSize(v->window, (int)first->size.width, (int)first->size.height);
}

static bool load(viewer *v, tw_error *error)
{
    player *next = &v->players[v->shown == v->players];
    bool ok = load_watched(v, next, error);
    if (ok)
        player_print_warnings(next);
    ok = ok && player_prepare(next, v->device, error);
    if (!ok) {
        player_close(next);
        return false;
    }
    if (v->shown)
        player_close(v->shown);
    else
        adopt_settings(v, next);
    v->shown = next;
    v->is_still = scene_is_still(&next->scene);
    v->stale = true;
    return true;
}

static void reload_if_saved(viewer *v)
{
    if (clock_seconds() - v->polled_at < poll_period)
        return;
    v->polled_at = clock_seconds();
    if (!watch_poll(&v->watch))
        return;
    if (load(v, &v->reload_error)) {
        v->reload_error.text[0] = '\0';
        fprintf(stderr, "%s: reloaded\n", v->path);
    } else {
        fprintf(stderr, "%s\n", v->reload_error.text);
    }
}

/* With no display, SDL would settle for a window that nobody can see, unless that was asked for. */
static bool check_visible(const viewer *v, tw_error *error)
{
    const char *driver = v->sdl.GetCurrentVideoDriver();
    bool hidden = strcmp(driver, "offscreen") == 0 || strcmp(driver, "dummy") == 0;
    return !hidden || getenv("SDL_VIDEODRIVER") ||
           error_set(error,
                     "tilewave view: there is no display to open a window on; 'tilewave render' needs none");
}

static bool open_window(viewer *v, tw_error *error)
{
    v->sdl.SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    v->sdl.SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    v->sdl.SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1"); /* Ctrl-C has to work during a frame that never ends */
    if (v->sdl.Init(SDL_INIT_VIDEO) != 0)
        return sdl_failed(v, "open the display", error);
    if (!check_visible(v, error))
        return false;
    /* Without a GPU, showing frames through OpenGL would take CPU time from drawing them. */
    if (strcmp(v->sdl.GetCurrentVideoDriver(), "x11") == 0)
        v->sdl.SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    v->window = v->sdl.CreateWindow("Tilewave", SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED,
                                    (int)v->settings.player.size.width, (int)v->settings.player.size.height,
                                    SDL_WINDOW_RESIZABLE);
    return v->window || sdl_failed(v, "open a window", error);
}

static bool show_frame(viewer *v, tw_error *error)
{
    SDL_Surface *surface = v->sdl.GetWindowSurface(v->window);
    if (!surface)
        return sdl_failed(v, "draw in the window", error);
    if (!v->shown) {
        v->stale = v->sdl.UpdateWindowSurface(v->window) != 0;
        return true;
    }
    v->settings.player.size = (frame_size){(uint32_t)surface->w, (uint32_t)surface->h};
    v->drawn = v->controls.frame;

    double started_at = clock_seconds();
    arena_reset(&v->frame_memory);
    if (!player_resize(v->shown, v->settings.player.size, error) ||
        !player_render(v->shown, &v->drawn, &v->frame_memory, &v->picture, error))
        return false;
    v->readout.drawing += clock_seconds() - started_at;
    v->readout.frames++;

    if (v->sdl.ConvertPixels(surface->w, surface->h, SDL_PIXELFORMAT_RGBA32, v->picture.pixels,
                             4 * surface->w, surface->format->format, surface->pixels, surface->pitch) != 0)
        return sdl_failed(v, "draw in the window", error);
    v->stale = v->sdl.UpdateWindowSurface(v->window) != 0; /* it has been resized meanwhile */
    return true;
}

/* The pixel under the pointer, or NULL. */
static const uint8_t *pointed_pixel(const viewer *v)
{
    uint32_t x = (uint32_t)v->controls.pointer[0], y = (uint32_t)v->controls.pointer[1];
    return x < v->picture.width && y < v->picture.height
               ? &v->picture.pixels[4 * ((size_t)y * v->picture.width + x)]
               : NULL;
}

static void update_title(viewer *v)
{
    double elapsed = clock_seconds() - v->readout.started_at;
    if (elapsed >= readout_period || v->controls.paused) {
        if (v->controls.paused)
            snprintf(v->readout.text, sizeof v->readout.text, "paused at %.2f s", v->controls.frame.time);
        else if (!v->readout.frames)
            snprintf(v->readout.text, sizeof v->readout.text, "0 fps (%s)", v->shown ? "still" : "waiting");
        else
            snprintf(v->readout.text, sizeof v->readout.text, "%.1f fps (%.1f ms a frame)",
                     v->readout.frames / elapsed, 1000 * v->readout.drawing / v->readout.frames);
        v->readout.started_at += elapsed;
        v->readout.drawing = v->readout.frames = 0;
    }
    char title[2 * sizeof(tw_error)], pointed[64] = "";
    const uint8_t *pixel = pointed_pixel(v);
    if (pixel)
        snprintf(pointed, sizeof pointed, " - pixel %d,%d is %u %u %u", v->controls.pointer[0],
                 v->controls.pointer[1], pixel[0], pixel[1], pixel[2]);
    snprintf(title, sizeof title, "%s - %ux%u - %s%s - %s", basename(v->path), v->settings.player.size.width,
             v->settings.player.size.height, v->readout.text, pointed,
             v->reload_error.text[0] ? v->reload_error.text : device_describe(v->device)->name);
    if (strcmp(title, v->sdl.GetWindowTitle(v->window)) != 0)
        v->sdl.SetWindowTitle(v->window, title);
}

/* SDL_WaitEventTimeout would be shorter. But under X11 each event that arrives while it waits makes SDL send
 * the window a wake-up, over a second connection. If that event was the key to quit, the server may get the
 * wake-up after the window has gone, and Xlib then ends the process with BadWindow. */
static void handle_events(viewer *v, double until)
{
    double wait = until - clock_seconds();
    if (wait > 0)
        v->sdl.Delay((Uint32)(1000 * wait + 0.5));
    v->controls.scene_has_keys = v->shown && scene_reads_keyboard(&v->shown->scene);
    for (SDL_Event event; v->sdl.PollEvent(&event);)
        v->stale |= controls_handle(&v->controls, &event, v->settings.player.size.height);
}

/* To trace a scene with feedback we must draw all its frames so far, which no ordinary click should set off.
 */
static void inspect(viewer *v)
{
    if (v->controls.has_clicked && pointed_pixel(v) &&
        (!scene_has_feedback(&v->shown->scene) || v->sdl.GetModState() & KMOD_CTRL))
        inspect_trace(v->path, &v->settings, &v->drawn, v->controls.pointer);
    if (v->controls.wants_screenshot && v->picture.pixels)
        inspect_save_screenshot(v->path, &v->picture);
    v->controls.has_clicked = v->controls.wants_screenshot = false;
}

static bool play(viewer *v, tw_error *error)
{
    v->readout.started_at = clock_seconds();
    snprintf(v->readout.text, sizeof v->readout.text, "starting");
    while (!v->controls.quit) {
        double started_at = clock_seconds();
        if (v->stale && !show_frame(v, error))
            return false;
        v->stale |= controls_end_click(&v->controls);
        update_title(v);
        handle_events(v, started_at + shortest_frame);
        v->stale |= controls_advance(&v->controls, clock_seconds() - started_at) && v->shown && !v->is_still;
        inspect(v);
        reload_if_saved(v);
    }
    return true;
}

static bool start(viewer *v, tw_error *error)
{
    v->controls = controls_start((scene_frame){0});
    if (load(v, error))
        return open_window(v, error);
    if (access(v->path, F_OK) != 0)
        return false;
    v->reload_error = *error;
    fprintf(stderr, "%s\n", error->text);
    return open_window(v, error);
}

bool viewer_run(device *d, const char *path, const render_settings *settings, tw_error *error)
{
    viewer v = {.device = d, .path = path, .settings = *settings};
    if (!sdl_library_load(&v.sdl, error))
        return false;
    v.settings.player.is_quiet = true;
    watch_add(&v.watch, path);
    bool ok = start(&v, error) && play(&v, error);
    if (v.window)
        v.sdl.DestroyWindow(v.window);
    v.sdl.Quit();
    if (v.shown)
        player_close(v.shown);
    arena_free(&v.frame_memory);
    watch_free(&v.watch);
    return ok;
}
