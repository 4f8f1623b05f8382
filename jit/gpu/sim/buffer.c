/* The fields, the addressing and the formats of a buffer descriptor, after chapter 9 of the ISA guide. */
#include "jit/gpu/sim/buffer.h"

#include "jit/gpu/sim/number.h"

enum {
    /* In the second word. */
    STRIDE_SHIFT = 16,
    STRIDE_BITS = 14,
    SWIZZLE_SHIFT = 30,
    /* In the fourth, above the four selects. */
    SELECT_BITS = 3,
    FORMAT_SHIFT = 12,
    FORMAT_BITS = 6,
    INDEX_STRIDE_SHIFT = 21,
    BOUNDS_SHIFT = 28,
    SMALLEST_INDEX_STRIDE = 8,
};

/* Sets of encodings. */
enum {
    INTEGERS = 1 << RDNA_UINT | 1 << RDNA_SINT,
    UNSCALED = 1 << RDNA_UNORM | 1 << RDNA_SNORM | INTEGERS,
    FIXED = UNSCALED | 1 << RDNA_USCALED | 1 << RDNA_SSCALED,
    FLOATS = 1 << RDNA_FLOAT,
};

/* The hardware numbers its formats from 1 in this order, with each layout's encodings in turn. */
static const struct {
    uint8_t bits[4], encodings;
} LAYOUTS[] = {
    {{8}, FIXED},
    {{16}, FIXED | FLOATS},
    {{8, 8}, FIXED},
    {{32}, INTEGERS | FLOATS},
    {{16, 16}, FIXED | FLOATS},
    {{11, 11, 10}, FLOATS},
    {{10, 11, 11}, FLOATS},
    {{2, 10, 10, 10}, UNSCALED},
    {{10, 10, 10, 2}, FIXED},
    {{8, 8, 8, 8}, FIXED},
    {{32, 32}, INTEGERS | FLOATS},
    {{16, 16, 16, 16}, FIXED | FLOATS},
    {{32, 32, 32}, INTEGERS | FLOATS},
    {{32, 32, 32, 32}, INTEGERS | FLOATS},
};

void rdna_pack_buffer(const rdna_buffer *buffer, uint32_t words[4])
{
    uint32_t swizzle = buffer->element_size == 16 ? 3 : buffer->element_size == 4;
    uint32_t index_stride = swizzle ? __builtin_ctz(buffer->index_stride / SMALLEST_INDEX_STRIDE) : 0;
    words[0] = (uint32_t)buffer->address;
    words[1] = (uint32_t)(buffer->address >> 32) | buffer->stride << STRIDE_SHIFT | swizzle << SWIZZLE_SHIFT;
    words[2] = buffer->record_count;
    words[3] = (uint32_t)buffer->format << FORMAT_SHIFT | index_stride << INDEX_STRIDE_SHIFT |
               buffer->bounds << BOUNDS_SHIFT;
    for (unsigned c = 0; c < 4; c++)
        words[3] |= (uint32_t)buffer->selects[c] << SELECT_BITS * c;
}

rdna_buffer rdna_unpack_buffer(const uint32_t words[4])
{
    static const uint8_t element_sizes[] = {0, 4, 8, 16};
    rdna_buffer buffer = {.address = (words[1] & bit_mask(STRIDE_SHIFT)) << 32 | words[0],
                          .stride = words[1] >> STRIDE_SHIFT & bit_mask(STRIDE_BITS),
                          .record_count = words[2],
                          .format = words[3] >> FORMAT_SHIFT & bit_mask(FORMAT_BITS),
                          .bounds = words[3] >> BOUNDS_SHIFT & 3,
                          .element_size = element_sizes[words[1] >> SWIZZLE_SHIFT],
                          .index_stride = SMALLEST_INDEX_STRIDE << (words[3] >> INDEX_STRIDE_SHIFT & 3)};
    for (unsigned c = 0; c < 4; c++)
        buffer.selects[c] = words[3] >> SELECT_BITS * c & bit_mask(SELECT_BITS);
    return buffer;
}

uint64_t rdna_buffer_offset(const rdna_buffer *buffer, uint32_t index, uint32_t offset)
{
    uint64_t size = buffer->element_size, records = buffer->index_stride;
    if (!size)
        return (uint64_t)index * buffer->stride + offset;
    return (index / records * buffer->stride + offset / size * size) * records + index % records * size +
           offset % size;
}

uint32_t rdna_buffer_room(const rdna_buffer *buffer, uint32_t index, uint32_t offset)
{
    if (buffer->bounds == RDNA_OFFSET && !(buffer->element_size && buffer->stride))
        return buffer->record_count - MIN(offset, buffer->record_count);
    if ((buffer->bounds == RDNA_IF_EMPTY ? 0 : index) >= buffer->record_count)
        return 0;
    bool checks_offset = buffer->bounds == RDNA_INDEX_OR_OFFSET || buffer->bounds == RDNA_OFFSET;
    return checks_offset ? buffer->stride - MIN(offset, buffer->stride) : UINT32_MAX;
}

/* It has no channels if there is no such format. */
static rdna_format format_of(unsigned number)
{
    for (size_t i = 0; i < COUNT_OF(LAYOUTS); i++) {
        for (unsigned left = LAYOUTS[i].encodings; left; left &= left - 1) {
            const uint8_t *bits = LAYOUTS[i].bits;
            if (--number == 0)
                return (rdna_format){{bits[0], bits[1], bits[2], bits[3]}, __builtin_ctz(left)};
        }
    }
    return (rdna_format){0};
}

unsigned rdna_find_format(rdna_format format)
{
    for (unsigned number = 1; number <= bit_mask(FORMAT_BITS); number++) {
        rdna_format other = format_of(number);
        if (memcmp(other.bits, format.bits, sizeof format.bits) == 0 && other.encoding == format.encoding)
            return number;
    }
    return 0;
}

unsigned rdna_element_size(const rdna_buffer *buffer)
{
    rdna_format format = format_of(buffer->format);
    return (format.bits[0] + format.bits[1] + format.bits[2] + format.bits[3]) / 8;
}

static uint32_t convert_channel(uint32_t raw, unsigned bits, rdna_encoding encoding)
{
    const rdna_type half = {'f', 16};
    int64_t with_sign = sign_extend(raw, bits);
    switch (encoding) {
    case RDNA_UNORM:
        return float_to_bits((float)raw / (float)bit_mask(bits));
    case RDNA_SNORM:
        return float_to_bits(MAX((float)with_sign / (float)bit_mask(bits - 1), -1.0f));
    case RDNA_USCALED:
        return float_to_bits((float)raw);
    case RDNA_SSCALED:
        return float_to_bits((float)with_sign);
    case RDNA_SINT:
        return (uint32_t)with_sign;
    default: /* a float of 10 or 11 bits is an f16 with no sign */
        if (encoding == RDNA_UINT || bits == 32)
            return raw;
        return float_to_bits(
            (float)rdna_widen(bits < 16 ? raw << (15 - bits) : raw, half, RDNA_MODE_KEEP_DENORMALS).f);
    }
}

void rdna_convert_element(const rdna_buffer *buffer, const uint32_t element[4], uint32_t values[4])
{
    rdna_format format = format_of(buffer->format);
    bool is_integer = format.encoding == RDNA_UINT || format.encoding == RDNA_SINT;
    uint32_t choices[1 << SELECT_BITS] = {[RDNA_SELECT_ONE] = is_integer ? 1 : float_to_bits(1)};
    for (unsigned c = 0, shift = 0; c < 4 && format.bits[c]; shift += format.bits[c++])
        choices[RDNA_SELECT_CHANNEL + c] = convert_channel(
            element[shift / 32] >> shift % 32 & bit_mask(format.bits[c]), format.bits[c], format.encoding);
    for (unsigned c = 0; c < 4; c++)
        values[c] = choices[buffer->selects[c]];
}
