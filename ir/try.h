/* ir_try, which all compiler work runs in: it limits memory, catches failed allocations, and sets the
 * floating-point mode. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

typedef bool ir_job(arena *a, arena *scratch, void *context, tw_error *error);

/* Runs `job` in IEEE floating-point mode, with `a` and a fresh scratch arena set up so that no allocation in
 * them needs a check: when either runs out of memory, or passes the limit for one shader, the job is cut
 * short and this fails with a message. A module in `a` that outlives the job may be read and cloned, but not
 * changed. */
bool ir_try(arena *a, ir_job *job, void *context, tw_error *error);
