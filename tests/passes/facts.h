/* Directives of `.tir` files that check what the analyses find:
 *
 *     divergent N             after `passes divergence`: how many constructs are divergent
 *     output LOCATION LEVEL   likewise, whether that output's value is uniform, per_quad or varying
 *     loop INDEX FACT VALUE   of a loop, counted from 0 in program order. The facts are:
 *         last                the iteration that leaves: N, or EARLIEST..LATEST with no LATEST if there is no
 *                             bound, or `never`; an EARLIEST where the analysis gave up is `many`
 *         limit               the index of the exit that gives the latest, or `none`
 *         exits, invariants, arrays, basic, derived, cost, constant_cost: numbers
 *         affine              the last induction variable, as SCALE OFFSET with ? for what is not constant
 */
#pragma once

#include "tests/ir/tir.h"

tir_extension facts_check;
