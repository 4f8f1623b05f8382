/* Semaphores, as steps of a submission. */
#pragma once

#include "driver/queue/queue.h"

/* The steps that wait for a semaphore and that signal it. `value` is ignored for a binary one. A step with no
 * `run` function need not be submitted. Waiting uses up a temporary import. */
driver_step driver_wait_step(VkSemaphore semaphore, uint64_t value);
driver_step driver_signal_step(VkSemaphore semaphore, uint64_t value);
