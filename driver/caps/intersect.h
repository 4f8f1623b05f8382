/* Makes the physical device offer only what a real device has too. */
#pragma once

#include "driver/caps/report.h"
#include "driver/core/instance.h"

void driver_intersect(driver_offer *offer, const driver_report *report);
