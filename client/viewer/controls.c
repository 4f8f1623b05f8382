/* Turns SDL's mouse and key events into changes to the next frame. A drag both orbits the camera and sets
 * iMouse, and each scene reads whichever it uses. */
#include "client/viewer/controls.h"

#include <math.h>

static const double zoom_step = 1.12, nearest = 0.05, farthest = 20;

controls controls_start(double time)
{
    return (controls){.frame = scene_frame_at(time, SCENE_FRAME_RATE), .start_time = time};
}

/* On Shadertoy, xy follows a drag and zw is where it began. z is positive while the button is down, and w for
 * the first frame only. */
static void set_mouse(float *pair, int x, int y, uint32_t height)
{
    pair[0] = (float)x + 0.5f;
    pair[1] = (float)height - (float)y - 0.5f;
}

static void drag(scene_frame *frame, const SDL_MouseMotionEvent *motion, uint32_t height)
{
    double turn = M_PI / height;
    set_mouse(frame->input.mouse, motion->x, motion->y, height);
    frame->orbit.yaw -= turn * motion->xrel;
    frame->orbit.pitch = CLAMP(frame->orbit.pitch + turn * motion->yrel, -M_PI / 2, M_PI / 2);
}

static void zoom(camera_orbit *orbit, int notches)
{
    double distance = (1 + orbit->dolly) * pow(zoom_step, -notches);
    orbit->dolly = CLAMP(distance, nearest, farthest) - 1;
}

static bool press(controls *c, SDL_Keycode key)
{
    if (key == SDLK_r)
        c->frame = scene_frame_at(c->start_time, SCENE_FRAME_RATE);
    c->paused ^= key == SDLK_SPACE;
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
        return !event->key.repeat && press(c, event->key.keysym.sym);
    case SDL_MOUSEBUTTONDOWN:
        if (event->button.button == SDL_BUTTON_LEFT) {
            set_mouse(mouse, event->button.x, event->button.y, height);
            set_mouse(mouse + 2, event->button.x, event->button.y, height);
        }
        return true;
    case SDL_MOUSEBUTTONUP:
        if (event->button.button == SDL_BUTTON_LEFT && mouse[2] > 0)
            mouse[2] = -mouse[2];
        return true;
    case SDL_MOUSEMOTION:
        if (!(event->motion.state & SDL_BUTTON_LMASK))
            return false;
        drag(&c->frame, &event->motion, height);
        return true;
    case SDL_MOUSEWHEEL:
        zoom(&c->frame.orbit, event->wheel.y);
        return true;
    default:
        return event->type == SDL_WINDOWEVENT;
    }
}

void controls_end_click(controls *c)
{
    if (c->frame.input.mouse[3] > 0)
        c->frame.input.mouse[3] = -c->frame.input.mouse[3];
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
