/* Turns SDL's mouse and key events into changes to the next frame. A drag both orbits the camera and sets
 * iMouse, and each scene reads whichever it uses. */
#include "client/viewer/controls.h"

#include <math.h>

static const double zoom_step = 1.12, nearest = 0.05, farthest = 20;

controls controls_start(scene_frame first)
{
    return (controls){.frame = first, .first = first, .pointer = {-1, -1}};
}

/* On Shadertoy, xy follows a drag and zw is where it began. z is positive while the button is down, and w for
 * the first frame only. */
static void set_mouse(float *pair, int x, int y, uint32_t height)
{
    pair[0] = (float)x;
    pair[1] = (float)height - (float)y - 1;
}

static void drag(scene_frame *frame, const SDL_MouseMotionEvent *motion, uint32_t height)
{
    double turn = M_PI / height;
    set_mouse(frame->input.mouse, motion->x, motion->y, height);
    frame->orbit.yaw -= turn * motion->xrel;
    frame->orbit.pitch = CLAMP(frame->orbit.pitch + turn * motion->yrel, -M_PI / 2, M_PI / 2);
}

static void pan(camera_orbit *orbit, const SDL_MouseMotionEvent *motion, uint32_t height)
{
    double step = 2 * (1 + orbit->dolly) / height;
    orbit->pan[0] -= step * motion->xrel;
    orbit->pan[1] += step * motion->yrel;
}

static bool move_pointer(controls *c, const SDL_MouseMotionEvent *motion, uint32_t height)
{
    c->pointer[0] = motion->x;
    c->pointer[1] = motion->y;
    c->is_dragging |= motion->xrel || motion->yrel;
    if (motion->state & SDL_BUTTON_LMASK)
        drag(&c->frame, motion, height);
    else if (motion->state)
        pan(&c->frame.orbit, motion, height);
    return motion->state;
}

static void scrub(controls *c, int frames)
{
    c->paused = true;
    c->frame.time = fmax(c->frame.time + (double)frames / SCENE_FRAME_RATE, fmin(c->frame.time, 0));
    c->frame.index = (int32_t)CLAMP((int64_t)c->frame.index + frames, 0, INT32_MAX);
}

static void zoom(camera_orbit *orbit, int notches)
{
    double distance = (1 + orbit->dolly) * pow(zoom_step, -notches);
    orbit->dolly = CLAMP(distance, nearest, farthest) - 1;
}

/* JavaScript's code for the key, or 0. */
static int key_code(SDL_Keycode key)
{
    static const SDL_Keycode keys[] = {
        [8] = SDLK_BACKSPACE, [9] = SDLK_TAB,    [13] = SDLK_RETURN, [16] = SDLK_LSHIFT,   [17] = SDLK_LCTRL,
        [18] = SDLK_LALT,     [32] = SDLK_SPACE, [33] = SDLK_PAGEUP, [34] = SDLK_PAGEDOWN, [35] = SDLK_END,
        [36] = SDLK_HOME,     [37] = SDLK_LEFT,  [38] = SDLK_UP,     [39] = SDLK_RIGHT,    [40] = SDLK_DOWN};
    if (key >= SDLK_a && key <= SDLK_z)
        return key - SDLK_a + 'A';
    if (key >= SDLK_0 && key <= SDLK_9)
        return key;
    for (int code = 0; code < (int)COUNT_OF(keys); code++) {
        if (keys[code] == key)
            return code;
    }
    return 0;
}

static bool press(controls *c, const SDL_KeyboardEvent *event)
{
    SDL_Keycode key = event->keysym.sym;
    if (c->scene_has_keys && key_code(key) && !(event->keysym.mod & KMOD_CTRL)) {
        c->frame.input.keys_down[key_code(key)] = true;
        return !event->repeat;
    }
    int frames = ((key == SDLK_RIGHT) - (key == SDLK_LEFT)) * (SCENE_FRAME_RATE / 2) + (key == SDLK_PERIOD) -
                 (key == SDLK_COMMA);
    if (frames)
        scrub(c, frames);
    if (frames || event->repeat)
        return frames;
    if (key == SDLK_r)
        c->frame = c->first;
    c->paused ^= key == SDLK_SPACE;
    c->wants_screenshot |= key == SDLK_s;
    c->quit |= key == SDLK_ESCAPE || key == SDLK_q;
    return key == SDLK_r;
}

bool controls_handle(controls *c, const SDL_Event *event, uint32_t height)
{
    float *mouse = c->frame.input.mouse;
    switch (event->type) {
    case SDL_QUIT:
        c->quit = true;
        return false;
    case SDL_KEYDOWN:
        return press(c, &event->key);
    case SDL_KEYUP:
        c->frame.input.keys_down[key_code(event->key.keysym.sym)] = false;
        return c->scene_has_keys;
    case SDL_MOUSEBUTTONDOWN:
        if (event->button.button == SDL_BUTTON_LEFT) {
            c->is_dragging = false;
            set_mouse(mouse, event->button.x, event->button.y, height);
            set_mouse(mouse + 2, event->button.x, event->button.y, height);
        }
        return true;
    case SDL_MOUSEBUTTONUP:
        c->has_clicked |= event->button.button == SDL_BUTTON_LEFT && !c->is_dragging;
        c->pointer[0] = event->button.x;
        c->pointer[1] = event->button.y;
        if (event->button.button == SDL_BUTTON_LEFT && mouse[2] > 0)
            mouse[2] = -mouse[2];
        return true;
    case SDL_MOUSEMOTION:
        return move_pointer(c, &event->motion, height);
    case SDL_MOUSEWHEEL:
        zoom(&c->frame.orbit, event->wheel.y);
        return true;
    case SDL_WINDOWEVENT:
        if (event->window.event == SDL_WINDOWEVENT_LEAVE)
            c->pointer[0] = -1;
        return true;
    default:
        return false;
    }
}

bool controls_end_click(controls *c)
{
    bool is_new = c->frame.input.mouse[3] > 0;
    if (is_new)
        c->frame.input.mouse[3] = -c->frame.input.mouse[3];
    return is_new;
}

bool controls_advance(controls *c, double seconds)
{
    if (c->paused)
        return false;
    c->frame.time += seconds;
    c->frame.time_step = seconds;
    c->frame.index += c->frame.index < INT32_MAX;
    return true;
}
