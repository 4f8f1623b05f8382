/* For the commands that read what the driver has to say of a frame, which is complete only once the device
 * has closed. */
#include "client/setup/render_settings.h"

bool render_once(player *p, const render_settings *settings, const scene_frame *frame, arena *a,
                 picture *rendered, tw_error *error)
{
    device *d = device_open_sole(settings->device, &settings->driver, error);
    bool ok = d && player_prepare(p, d, error) && player_catch_up(p, frame, error) &&
              player_render(p, frame, a, rendered, error);
    for (uint32_t i = 0; ok && i < settings->later_frames; i++) {
        scene_frame next = scene_frame_after(*frame, i + 1);
        ok = player_catch_up(p, &next, error) && renderer_draw(p->renderer, &next, NULL, error);
    }
    ok = ok && (!settings->later_frames || renderer_read(p->renderer, rendered, error));
    renderer_destroy(p->renderer);
    p->renderer = NULL;
    device_close(d);
    return ok;
}
