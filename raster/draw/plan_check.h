/* Tells the sanitizer what it needs to know of a render pass and its draws. */
#pragma once

#include "raster/check/check.h"
#include "raster/draw/commands.h"
#include "raster/draw/draw_state.h"

/* `area` is the render area, within every attachment. */
void raster_plan_checked_pass(raster_check *check, const raster_pass *pass, raster_box area);
/* Fills in what the draw's kernels tell the sanitizer of its attachments. */
void raster_plan_checking(const raster_draw *draw, raster_checking *checking);
/* Checks what the draw does outside its shaders, once it has been planned. */
void raster_check_draw(raster_check *check, const raster_draw *draw, const raster_draw_state *planned);
