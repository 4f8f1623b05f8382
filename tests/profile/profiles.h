/* What the tests of profiles share. */
#pragma once

#include "ir/profile/profile.h"
#include "tests/test.h"

/* A profile by its spelling. Failure fails the test. */
ir_profile profile_of(const char *spelling);

#define foreach_builtin(name)                                                            \
    for (size_t name##_index = 0; ir_profile_builtin_name(name##_index); name##_index++) \
        for (const char *(name) = ir_profile_builtin_name(name##_index); (name); (name) = NULL)

/* Fails the test, with the first trait that differs. */
void expect_same_traits(const ir_profile *found, const ir_profile *expected);

/* Pictures, captured values and reports from real GPUs. They are not part of the project, so a test that
 * reads them skips without them. */
#define HARDWARE TEST_SOURCE_DIR "/../shared/hardware/"
