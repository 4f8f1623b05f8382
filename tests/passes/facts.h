/* Directives of `.tir` files that check what the analyses find:
 *
 *     masked N                    after `passes divergence`: how many constructs are masked
 *     output LOCATION LEVEL       likewise, whether that output's value is uniform, per_quad or varying
 */
#pragma once

#include "tests/ir/tir.h"

tir_extension facts_check;
