/* Linear algebra: products of vectors and matrices, and the geometric functions.
 *
 * A sum of products is a chain that adds from left to right and uses each product once, so that a later pass
 * can fuse all but the first.
 */
#include "ir/spirv/reader.h"

typedef struct matrix {
    ir_instr *columns[IR_MAX_COMPONENTS];
    unsigned width, height;
} matrix;

static ir_instr *dot(ir_builder *b, ir_instr *x, ir_instr *y)
{
    return spirv_reduce(b, IR_OP_FADD, ir_fmul(b, x, y));
}

static ir_instr *scale(ir_builder *b, ir_instr *vector, ir_instr *scalar)
{
    return ir_fmul(b, vector, spirv_splat(b, scalar, vector->type));
}

static matrix matrix_operand(spirv_reader *r, uint32_t operand)
{
    const spirv_value *value = spirv_operand(r, operand);
    spirv_require(r, value->type->kind == SPIRV_MATRIX, "%%%u is not a matrix", spirv_word(r, operand));
    matrix m = {.width = value->type->length, .height = value->type->element->length};
    for (unsigned i = 0; i < m.width; i++)
        m.columns[i] = spirv_use(r, value->parts[i]->leaf);
    return m;
}

static const spirv_value *matrix_result(spirv_reader *r, const matrix *m)
{
    const spirv_type *type = r->in.type;
    spirv_require(r, type->kind == SPIRV_MATRIX && type->length == m->width, "its result has the wrong type");
    spirv_value *value = spirv_composite(r, type);
    for (unsigned i = 0; i < m->width; i++)
        value->parts[i] = spirv_leaf(r, type->element, m->columns[i]);
    return value;
}

static ir_instr *transform(spirv_reader *r, const matrix *m, ir_instr *vector)
{
    spirv_require(r, vector->type == ir_type_vector(m->columns[0]->type, m->width),
                  "its operands do not match");
    ir_instr *sum = NULL;
    for (unsigned i = 0; i < m->width; i++) {
        ir_instr *term = scale(&r->b, m->columns[i], ir_extract(&r->b, vector, i));
        sum = sum ? ir_fadd(&r->b, sum, term) : term;
    }
    return sum;
}

static const spirv_value *read_matrix_times_vector(spirv_reader *r)
{
    matrix m = matrix_operand(r, 0);
    return spirv_leaf(r, r->in.type, transform(r, &m, spirv_number(r, 1, IR_KIND_FLOAT)));
}

static const spirv_value *read_vector_times_matrix(spirv_reader *r)
{
    matrix m = matrix_operand(r, 1);
    ir_instr *vector = spirv_typed(r, 0, m.columns[0]->type), *components[IR_MAX_COMPONENTS];
    for (unsigned i = 0; i < m.width; i++)
        components[i] = dot(&r->b, vector, m.columns[i]);
    return spirv_leaf(r, r->in.type, ir_vec(&r->b, m.width, components));
}

static const spirv_value *read_matrix_times_matrix(spirv_reader *r)
{
    matrix left = matrix_operand(r, 0), product = matrix_operand(r, 1);
    for (unsigned i = 0; i < product.width; i++)
        product.columns[i] = transform(r, &left, product.columns[i]);
    return matrix_result(r, &product);
}

static const spirv_value *scaled_result(spirv_reader *r, matrix *m, ir_instr *factor)
{
    for (unsigned i = 0; i < m->width; i++)
        m->columns[i] = scale(&r->b, m->columns[i], factor);
    return matrix_result(r, m);
}

static const spirv_value *read_matrix_times_scalar(spirv_reader *r)
{
    matrix m = matrix_operand(r, 0);
    return scaled_result(r, &m, spirv_typed(r, 1, ir_type_scalar(m.columns[0]->type)));
}

static const spirv_value *read_outer_product(spirv_reader *r)
{
    ir_instr *column = spirv_number(r, 0, IR_KIND_FLOAT), *row = spirv_number(r, 1, IR_KIND_FLOAT);
    matrix m = {.width = ir_type_count(row->type)};
    for (unsigned i = 0; i < m.width; i++)
        m.columns[i] = scale(&r->b, column, ir_extract(&r->b, row, i));
    return matrix_result(r, &m);
}

static const spirv_value *read_transpose(spirv_reader *r)
{
    matrix m = matrix_operand(r, 0), transposed = {.width = m.height};
    for (unsigned row = 0; row < m.height; row++) {
        ir_instr *components[IR_MAX_COMPONENTS];
        for (unsigned i = 0; i < m.width; i++)
            components[i] = ir_extract(&r->b, m.columns[i], row);
        transposed.columns[row] = ir_vec(&r->b, m.width, components);
    }
    return matrix_result(r, &transposed);
}

/* The determinant of the columns and rows in two bit sets, by expansion along the first column. */
static ir_instr *minor_of(ir_builder *b, const matrix *m, unsigned columns, unsigned rows)
{
    ir_instr *column = m->columns[__builtin_ctz(columns)], *sum = NULL;
    unsigned others = columns & (columns - 1);
    bool subtract = false;
    for (unsigned left = rows; left; left &= left - 1, subtract = !subtract) {
        unsigned row = __builtin_ctz(left);
        ir_instr *term = ir_extract(b, column, row);
        if (others)
            term = ir_fmul(b, term, minor_of(b, m, others, rows & ~(1u << row)));
        sum = sum ? ir_alu(b, subtract ? IR_OP_FSUB : IR_OP_FADD, sum, term, NULL) : term;
    }
    return sum;
}

static matrix square_operand(spirv_reader *r)
{
    matrix m = matrix_operand(r, 0);
    spirv_require(r, m.width == m.height, "its matrix is not square");
    return m;
}

static const spirv_value *read_determinant(spirv_reader *r)
{
    matrix m = square_operand(r);
    return spirv_leaf(r, r->in.type, minor_of(&r->b, &m, bit_mask(m.width), bit_mask(m.width)));
}

static const spirv_value *read_inverse(spirv_reader *r)
{
    ir_builder *b = &r->b;
    matrix m = square_operand(r), adjugate = m;
    unsigned all = bit_mask(m.width);
    for (unsigned column = 0; column < m.width; column++) {
        ir_instr *cofactors[IR_MAX_COMPONENTS];
        for (unsigned row = 0; row < m.width; row++) {
            ir_instr *minor = minor_of(b, &m, all & ~(1u << row), all & ~(1u << column));
            cofactors[row] = (row + column) % 2 ? ir_fneg(b, minor) : minor;
        }
        adjugate.columns[column] = ir_vec(b, m.width, cofactors);
    }
    ir_instr *determinant = minor_of(b, &m, all, all);
    return scaled_result(r, &adjugate, ir_fdiv(b, ir_const_float(b, determinant->type, 1), determinant));
}

static ir_instr *dot_product(ir_builder *b, const spirv_args *a)
{
    return dot(b, a->x, a->y);
}

/* Of the operand, or of the difference of two. */
static ir_instr *length(ir_builder *b, const spirv_args *a)
{
    ir_instr *x = a->y ? ir_fsub(b, a->x, a->y) : a->x;
    return x->type == a->type ? ir_fabs(b, x) : ir_fsqrt(b, dot(b, x, x));
}

static ir_instr *normalize(ir_builder *b, const spirv_args *a)
{
    return scale(b, a->x, spirv_inverse_sqrt(b, dot(b, a->x, a->x)));
}

static ir_instr *rotate(ir_builder *b, ir_instr *x, unsigned places)
{
    ir_instr *components[IR_MAX_COMPONENTS];
    unsigned count = ir_type_count(x->type);
    for (unsigned i = 0; i < count; i++)
        components[i] = ir_extract(b, x, (i + places) % count);
    return ir_vec(b, count, components);
}

static ir_instr *cross(ir_builder *b, const spirv_args *a)
{
    ir_instr *forward = ir_fmul(b, rotate(b, a->x, 1), rotate(b, a->y, 2));
    return ir_fsub(b, forward, ir_fmul(b, rotate(b, a->x, 2), rotate(b, a->y, 1)));
}

/* `x` where `test` is below zero, and `y` elsewhere. */
static ir_instr *if_negative(ir_builder *b, ir_instr *test, ir_instr *x, ir_instr *y)
{
    return ir_select(b, spirv_splat(b, ir_flt(b, test, ir_const_float(b, test->type, 0)), x->type), x, y);
}

static ir_instr *face_forward(ir_builder *b, const spirv_args *a)
{
    return if_negative(b, dot(b, a->z, a->y), a->x, ir_fneg(b, a->x));
}

static ir_instr *reflect(ir_builder *b, const spirv_args *a)
{
    ir_instr *cosine = dot(b, a->y, a->x);
    return ir_fsub(b, a->x, scale(b, a->y, ir_fadd(b, cosine, cosine)));
}

static ir_instr *refract(ir_builder *b, const spirv_args *a)
{
    ir_instr *cosine = dot(b, a->y, a->x), *one = ir_const_float(b, cosine->type, 1);
    ir_instr *eta = spirv_convert(b, IR_OP_FCONVERT, cosine->type, a->z);
    ir_instr *sine_squared = ir_fsub(b, one, ir_fmul(b, cosine, cosine));
    ir_instr *k = ir_fsub(b, one, ir_fmul(b, ir_fmul(b, eta, eta), sine_squared));
    ir_instr *along_normal = ir_fadd(b, ir_fmul(b, eta, cosine), ir_fsqrt(b, k));
    ir_instr *ray = ir_fsub(b, scale(b, a->x, eta), scale(b, a->y, along_normal));
    return if_negative(b, k, ir_const_float(b, a->type, 0), ray);
}

const spirv_op spirv_matrix_ops[] = {
    SPIRV_FORMULA(Dot, "s:ff", dot_product, 0),
    SPIRV_VALUE(MatrixTimesScalar, read_matrix_times_scalar, 0),
    SPIRV_VALUE(MatrixTimesVector, read_matrix_times_vector, 0),
    SPIRV_VALUE(VectorTimesMatrix, read_vector_times_matrix, 0),
    SPIRV_VALUE(MatrixTimesMatrix, read_matrix_times_matrix, 0),
    SPIRV_VALUE(OuterProduct, read_outer_product, 0),
    SPIRV_VALUE(Transpose, read_transpose, 0),
    {0},
};

const spirv_op spirv_glsl_matrix_ops[] = {
    SPIRV_GLSL_VALUE(Determinant, read_determinant),
    SPIRV_GLSL_VALUE(MatrixInverse, read_inverse),
    SPIRV_GLSL_FORMULA(Length, "s:f", length, 0),
    SPIRV_GLSL_FORMULA(Distance, "s:ff", length, 0),
    SPIRV_GLSL_FORMULA(Normalize, "f:f", normalize, 0),
    SPIRV_GLSL_FORMULA(Cross, "f:ff", cross, 0),
    SPIRV_GLSL_FORMULA(FaceForward, "f:fff", face_forward, 0),
    SPIRV_GLSL_FORMULA(Reflect, "f:ff", reflect, 0),
    SPIRV_GLSL_FORMULA(Refract, "f:ffS", refract, 0),
    {0},
};
