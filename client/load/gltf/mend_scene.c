/* Corrects an imported model's vertex colours, materials and up axis. */
#include "base/os/file.h"
#include "base/picture/picture.h"
#include "client/load/gltf/mend.h"

/* These formats hold colours as they are displayed, and glTF holds linear light. */
static void decode_vertex_colors(const struct aiMesh *mesh)
{
    struct aiColor4D *colors = mesh->mColors[0];
    for (unsigned i = 0; colors && i < mesh->mNumVertices; i++) {
        float *channels[] = {&colors[i].r, &colors[i].g, &colors[i].b};
        for (size_t c = 0; c < COUNT_OF(channels); c++)
            *channels[c] = (float)picture_srgb_to_linear(CLAMP(*channels[c], 0, 1));
    }
}

static const struct aiMaterialProperty *find_property(const struct aiMaterial *material, const char *key,
                                                      unsigned semantic)
{
    for (unsigned i = 0; i < material->mNumProperties; i++) {
        if (strcmp(material->mProperties[i]->mKey.data, key) == 0 &&
            material->mProperties[i]->mSemantic == semantic)
            return material->mProperties[i];
    }
    return NULL;
}

/* Makes a property of `count` floats all ones, if it is all zeros. */
static void replace_zeros(const struct aiMaterialProperty *property, unsigned count)
{
    float values[3];
    if (!property || property->mType != aiPTI_Float || property->mDataLength < count * sizeof(float))
        return;
    memcpy(values, property->mData, count * sizeof(float));
    for (unsigned i = 0; i < count; i++) {
        if (values[i] != 0)
            return;
        values[i] = 1;
    }
    memcpy(property->mData, values, count * sizeof(float));
}

/* Some exporters write `Tr 1` for an opaque material, and Maya writes `Kd 0 0 0` beside a texture. */
static void mend_material(const struct aiMaterial *material, bool is_obj)
{
    if (is_obj)
        replace_zeros(find_property(material, "$mat.opacity", 0), 1);
    if (find_property(material, "$tex.file", aiTextureType_DIFFUSE))
        replace_zeros(find_property(material, "$clr.diffuse", 0), 3);
}

static int32_t read_setting(const struct aiMetadata *settings, const char *key, int32_t fallback)
{
    for (unsigned i = 0; settings && i < settings->mNumProperties; i++) {
        if (strcmp(settings->mKeys[i].data, key) == 0 && settings->mValues[i].mType == AI_INT32)
            return *(const int32_t *)settings->mValues[i].mData;
    }
    return fallback;
}

/* An FBX file names the axes that point right, up and to the front. Newer versions of assimp have already
 * turned the root by those. */
static void stand_upright(const struct aiScene *model)
{
    static const char *const keys[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    float root[4][4], turned[4][4];
    memcpy(root, &model->mRootNode->mTransformation, sizeof root);
    memcpy(turned, root, sizeof root);
    unsigned seen = 0;
    for (int row = 0; row < 3; row++) {
        uint32_t axis = (uint32_t)read_setting(model->mMetaData, keys[row][0], row) % 3;
        float sign = read_setting(model->mMetaData, keys[row][1], 1) < 0 ? -1 : 1;
        seen |= 1u << axis;
        for (int column = 0; column < 4; column++)
            turned[row][column] = sign * root[axis][column];
    }
    if (seen == 7 && root[1][1] > 0 && turned[1][1] <= 0)
        memcpy(&model->mRootNode->mTransformation, turned, sizeof turned);
}

void mend_scene(const struct aiScene *model, const char *path, bool heeds_up_axis)
{
    for (unsigned i = 0; i < model->mNumMeshes; i++)
        decode_vertex_colors(model->mMeshes[i]);
    for (unsigned i = 0; i < model->mNumMaterials; i++)
        mend_material(model->mMaterials[i], file_has_extension(path, ".obj"));
    if (heeds_up_axis && model->mRootNode)
        stand_upright(model);
}
