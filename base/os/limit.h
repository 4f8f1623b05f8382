/* The limits that `ulimit` sets on the process. */
#pragma once

#include <stdint.h>

/* Each is in bytes, and UINT64_MAX where there is no limit. */

/* The memory that may still be mapped, by the limits on address space and on data. */
uint64_t limit_memory_left(void);
/* The private, writable memory that is mapped now, which is what the limit on data counts. */
uint64_t limit_data_in_use(void);
/* Sets the soft limit on data, as far as the hard limit allows. */
void limit_set_data(uint64_t bytes);
/* Lowers the limit on address space, so that at most `bytes` more can be mapped. */
void limit_allow_addresses(uint64_t bytes);
/* A write past this size ends the process with a signal. */
uint64_t limit_file_size(void);
