/* A command that binds or sets something is recorded as a write of some bytes of driver_bound_state. */
#pragma once

#include "driver/cmd/command.h"

void driver_record_write(VkCommandBuffer commands, size_t offset, const void *bytes, size_t size);

/* Records `bound.field = value`. */
#define DRIVER_RECORD_SET(commands, field, ...)                                                     \
    do {                                                                                            \
        __typeof__(((driver_bound_state *)0)->field) value_ = (__VA_ARGS__);                        \
        driver_record_write(commands, offsetof(driver_bound_state, field), &value_, sizeof value_); \
    } while (0)
