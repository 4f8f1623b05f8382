/* Every way of saving a text decodes to the same UTF-8. */
#include <iconv.h>

#include "base/text.h"
#include "tests/test.h"

#define MARK "\xef\xbb\xbf"

static void expect_text(const char *bytes, size_t size, const char *expected)
{
    arena a = {0};
    tw_error error;
    const char *text = text_decode(&a, bytes, size, &error);
    assert_string_equal(text ? text : error.text, expected);
    arena_free(&a);
}

static void expect_in_encoding(const char *encoding, const char *saved, const char *expected)
{
    char bytes[256], *to = bytes, *from = (char *)saved;
    size_t room = sizeof bytes, left = strlen(saved);
    iconv_t converter = iconv_open(encoding, "UTF-8");
    assert_int_equal(iconv(converter, &from, &left, &to, &room), 0);
    iconv_close(converter);
    expect_text(bytes, (size_t)(to - bytes), expected);
}

static void unicode_is_read_with_or_without_a_mark(void **state)
{
    (void)state;
    static const char *const encodings[] = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"};
    for (size_t i = 0; i < COUNT_OF(encodings); i++) {
        expect_in_encoding(encodings[i], "// é 波 🌊\r\na\rb\n\r\n", "// é 波 🌊\na\nb\n\n");
        expect_in_encoding(encodings[i], MARK "波🌊\r\n" MARK "a", "波🌊\na");
        expect_in_encoding(encodings[i], MARK, "");
    }
}

static void other_bytes_are_latin_1(void **state)
{
    (void)state;
    expect_in_encoding("ISO-8859-1", "café ©ÿ Ã", "café ©ÿ Ã");
    expect_text("\xc0\xaf", 2, "À¯"); /* an overlong slash */
    expect_text("é and \xe9 in one file \xe6", 22, "é and é in one file æ");
}

static void only_characters_that_xml_allows_have_a_length(void **state)
{
    (void)state;
    static const char *const by_length[] = {"", "\tx", "éx", "波x", "🌊x"};
    for (size_t i = 0; i < COUNT_OF(by_length); i++)
        assert_int_equal(text_character_length(by_length[i]), i);
    static const char *const refused[] = {"\x01",         "\xa9",         "\xe6\xb3",        "\xc0\xaf",
                                          "\xed\xa0\x80", "\xef\xbf\xbf", "\xf4\x90\x80\x80"};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_int_equal(text_character_length(refused[i]), 0);
}

static void padding_is_dropped_and_binary_refused(void **state)
{
    (void)state;
    expect_text("", 0, "");
    expect_text("padded text\x1a\0", 13, "padded text");
    expect_text("\xff\xfe\0\xd8x\0y", 7, "\xef\xbf\xbdx");
    expect_text("\x89PNG\r\n\x1a\n\0\0\0\rIHDR", 16, "not a text file (it holds zero bytes)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unicode_is_read_with_or_without_a_mark),
        cmocka_unit_test(other_bytes_are_latin_1),
        cmocka_unit_test(only_characters_that_xml_allows_have_a_length),
        cmocka_unit_test(padding_is_dropped_and_binary_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
