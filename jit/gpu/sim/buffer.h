/* Buffer descriptors (V#), through which the hardware checks bounds and converts formats by itself. */
#pragma once

#include "base/util.h"

/* A format's kind of number. */
typedef enum rdna_encoding {
    RDNA_UNORM,
    RDNA_SNORM,
    RDNA_USCALED,
    RDNA_SSCALED,
    RDNA_UINT,
    RDNA_SINT,
    RDNA_FLOAT,
} rdna_encoding;

typedef struct rdna_format {
    uint8_t bits[4]; /* of each channel, from the lowest bits up; 0 for one that it lacks */
    rdna_encoding encoding;
} rdna_format;

/* What a typed load puts in a register. */
enum {
    RDNA_SELECT_ZERO = 0,
    RDNA_SELECT_ONE = 1,
    RDNA_SELECT_CHANNEL = 4, /* plus its index */
};

/* When an access is out of range. */
typedef enum rdna_bounds {
    RDNA_INDEX_OR_OFFSET, /* its index is past the records, or its bytes are past the stride */
    RDNA_INDEX,
    RDNA_IF_EMPTY,
    RDNA_OFFSET, /* the records are bytes */
} rdna_bounds;

typedef struct rdna_buffer {
    uint64_t address;
    uint32_t stride, record_count;
    uint8_t selects[4];
    uint8_t format; /* the hardware's number for it; 0 is no format */
    rdna_bounds bounds;
    /* A swizzled buffer interleaves `index_stride` records, `element_size` bytes at a time. The size is 0, 4
     * or 16, and the stride is 8, 16, 32 or 64. */
    uint8_t element_size, index_stride;
} rdna_buffer;

/* Between that and the descriptor's four words. */
void rdna_pack_buffer(const rdna_buffer *buffer, uint32_t words[4]);
rdna_buffer rdna_unpack_buffer(const uint32_t words[4]);

/* Where a byte of a record is, from the buffer's address. */
uint64_t rdna_buffer_offset(const rdna_buffer *buffer, uint32_t index, uint32_t offset);

/* How many bytes from there on are in range. */
uint32_t rdna_buffer_room(const rdna_buffer *buffer, uint32_t index, uint32_t offset);

/* The hardware's number for a format, or 0 if it has none. */
unsigned rdna_find_format(rdna_format format);

/* The bytes in an element of the buffer's format. */
unsigned rdna_element_size(const rdna_buffer *buffer);

/* What a typed load gives for an element, whose bytes are followed by zeros. */
void rdna_convert_element(const rdna_buffer *buffer, const uint32_t element[4], uint32_t values[4]);
