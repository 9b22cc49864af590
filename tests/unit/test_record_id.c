/* Record ids are the ones that Darshan gives. */
#include "support/unit.h"

#include "model/record.h"

#include <string.h>

/* As found in logs that Darshan wrote. The hash takes 24 bytes at a time. */
static const struct {
    const char *name;
    uint64_t id;
} examples[] = {
    {"<STDIN>", 14734109647742566553U},
    {"<STDERR>", 7238257241479193519U},
    {"<STDOUT>", 15920181672442173319U},
    {"heatmap:POSIX", 16592106915301738621U},
    {"heatmap:STDIO", 3989511027826779520U},
    {"/tmp/test/mpi-io-test.tmp.dat", 6331129185542144414U},
    {"/tmp/ompi.sn176.28751/jf.29186/1/test.out_cid-0-3400.sm", 14388265063268455899U},
};

static void names_hash_to_darshans_ids(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT(examples); i++)
        assert_int_equal(weir_record_id(examples[i].name, strlen(examples[i].name)),
                         examples[i].id);
}

static void every_byte_within_the_length_counts_and_none_beyond(void **state)
{
    (void)state;
    for (size_t length = 0; length < 80; length++) {
        char name[80] = {0};
        uint64_t id = weir_record_id(name, length);
        for (size_t i = 0; i < sizeof name; i++) {
            name[i] = '\xff';
            assert_int_equal(weir_record_id(name, length) == id, i >= length);
            name[i] = 0;
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_hash_to_darshans_ids),
        cmocka_unit_test(every_byte_within_the_length_counts_and_none_beyond),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
