/* Names of any bytes come out as harmless text. */
#include "support/unit.h"

#include "weir/format.h"

#include <string.h>

static void assert_escapes(const char *text, enum weir_escape_mode mode, const char *expected)
{
    char out[64];
    assert_int_equal(weir_escape(text, mode, out, sizeof out), strlen(expected));
    assert_string_equal(out, expected);
}

static void each_mode_escapes_more(void **state)
{
    (void)state;
    const char *text = "a b\t\n\r\033\177\xff";
    assert_escapes(text, WEIR_ESCAPE_INVALID, "a b\t\n\r\033\177\\xff");
    assert_escapes(text, WEIR_ESCAPE_LINE, "a b\\t\\n\\r\\x1b\\x7f\\xff");
    assert_escapes(text, WEIR_ESCAPE_WORD, "a\\x20b\\t\\n\\r\\x1b\\x7f\\xff");
}

static void characters_of_every_length_pass(void **state)
{
    (void)state;
    const char *text = "/\u00e9\u65e5\U0001F30A\U0010FFFF\\";
    assert_escapes(text, WEIR_ESCAPE_WORD, text);
}

static void controls_and_separators_beyond_ascii_are_escaped(void **state)
{
    (void)state;
    assert_escapes("\xc2\x9b", WEIR_ESCAPE_LINE, "\\xc2\\x9b");
    assert_escapes("\u2028", WEIR_ESCAPE_LINE, "\\xe2\\x80\\xa8");
}

static void overlong_surrogate_too_large_and_cut_characters_are_invalid(void **state)
{
    (void)state;
    assert_escapes("\xc0\xaf", WEIR_ESCAPE_INVALID, "\\xc0\\xaf");
    assert_escapes("\xed\xa0\x80", WEIR_ESCAPE_INVALID, "\\xed\\xa0\\x80");
    assert_escapes("\xf4\x90\x80\x80", WEIR_ESCAPE_INVALID, "\\xf4\\x90\\x80\\x80");
    assert_escapes("\xe6\x97", WEIR_ESCAPE_INVALID, "\\xe6\\x97");
}

static void a_short_buffer_gets_only_whole_pieces(void **state)
{
    (void)state;
    const char *text = "\u00e9\x01z",
               *by_size[] = {"",       "",       "\u00e9",      "\u00e9",
                             "\u00e9", "\u00e9", "\u00e9\\x01", "\u00e9\\x01z"};
    assert_int_equal(weir_escape(text, WEIR_ESCAPE_LINE, NULL, 0), 7);
    for (size_t size = 1; size <= COUNT(by_size); size++) {
        char out[] = "##########";
        assert_int_equal(weir_escape(text, WEIR_ESCAPE_LINE, out, size), 7);
        assert_string_equal(out, by_size[size - 1]);
        assert_int_equal(out[size], '#');
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mode_escapes_more),
        cmocka_unit_test(characters_of_every_length_pass),
        cmocka_unit_test(controls_and_separators_beyond_ascii_are_escaped),
        cmocka_unit_test(overlong_surrogate_too_large_and_cut_characters_are_invalid),
        cmocka_unit_test(a_short_buffer_gets_only_whole_pieces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
