/* Hides text and numbers behind a keyed hash. */
#include "rewrite/disguise.h"

#include <fcntl.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>

/* A token fits the shortest field of text in Darshan's records. */
enum { DIGEST = 16, TOKEN = 15, SHORTEST_KEY = 16, LONGEST_KEY = 4096 };

/* Keeps the stand-ins of one kind from telling anything about those of another. */
enum purpose { FOR_ID = 1, FOR_LABEL, FOR_TEXT, FOR_PATH };

struct weir_disguise {
    uint8_t key[crypto_generichash_KEYBYTES];
};

struct digest {
    uint8_t bytes[DIGEST];
};

static bool read_key(struct weir_disguise *disguise, const char *path, struct weir_error *error)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return weir_fail_errno(error, "%s", path);
    uint8_t secret[LONGEST_KEY + 1];
    setbuf(file, NULL);
    size_t size = fread(secret, 1, sizeof secret, file);
    bool is_read = !ferror(file) || weir_fail_errno(error, "%s", path);
    fclose(file);
    crypto_generichash(disguise->key, sizeof disguise->key, secret, size, NULL, 0);
    sodium_memzero(secret, sizeof secret);
    return is_read && ((size >= SHORTEST_KEY && size <= LONGEST_KEY) ||
                       weir_fail(error, "%s: a key file must hold %d to %d bytes", path,
                                 SHORTEST_KEY, LONGEST_KEY));
}

struct weir_disguise *weir_disguise_new(const char *key_file, struct weir_error *error)
{
    struct weir_disguise *disguise = sodium_malloc(sizeof *disguise);
    if (!disguise) {
        weir_fail_memory(error);
        return NULL;
    }
    crypto_generichash_keygen(disguise->key);
    if (!key_file || read_key(disguise, key_file, error))
        return disguise;
    weir_disguise_free(disguise);
    return NULL;
}

void weir_disguise_free(struct weir_disguise *disguise)
{
    sodium_free(disguise);
}

static struct digest hash(const struct weir_disguise *disguise, enum purpose purpose,
                          struct digest before, const void *data, size_t size)
{
    struct digest digest;
    uint8_t personal[crypto_generichash_blake2b_PERSONALBYTES] = {(uint8_t)purpose};
    crypto_generichash_blake2b_salt_personal(digest.bytes, DIGEST, data, size, disguise->key,
                                             sizeof disguise->key, before.bytes, personal);
    return digest;
}

static uint64_t hash_word(const struct weir_disguise *disguise, enum purpose purpose, uint64_t word)
{
    struct digest digest = hash(disguise, purpose, (struct digest){0}, &word, sizeof word);
    memcpy(&word, digest.bytes, sizeof word);
    return word;
}

uint64_t weir_disguise_id(const struct weir_disguise *disguise, uint64_t id)
{
    return id ? hash_word(disguise, FOR_ID, id) : 0;
}

/* Tools take a uid for a signed 32-bit number. */
int64_t weir_disguise_label(const struct weir_disguise *disguise, int64_t label)
{
    return label == WEIR_UNKNOWN
               ? label
               : (int64_t)(hash_word(disguise, FOR_LABEL, (uint64_t)label) & INT32_MAX);
}

static void put_digits(struct digest digest, size_t first, size_t count, struct weir_bytes *out)
{
    char digits[2 * DIGEST + 1];
    sodium_bin2hex(digits, sizeof digits, digest.bytes, DIGEST);
    weir_bytes_put(out, digits + first, count);
}

void weir_disguise_text(const struct weir_disguise *disguise, const char *text,
                        struct weir_bytes *out)
{
    static const size_t groups[] = {8, 4, 4, 4, 12};
    size_t length = strlen(text);
    struct digest digest = hash(disguise, FOR_TEXT, (struct digest){0}, text, length);
    bool is_uuid = length == 36 && strspn(text, "0123456789abcdef-") == length;
    for (size_t i = 0, first = 0; is_uuid && i < sizeof groups / sizeof *groups;
         first += groups[i++]) {
        weir_bytes_put(out, "-", i > 0);
        put_digits(digest, first, groups[i], out);
    }
    put_digits(digest, 0, length && !is_uuid ? TOKEN : 0, out);
    weir_bytes_put_text(out, "");
}

bool weir_disguise_keeps(const char *name)
{
    static const char *const names[] = {
        "<STDIN>",        "<STDOUT>",      "<STDERR>",
        "<PIPES>",        "<DEVICES>",     "<UNNAMED>",
        "MPI_COMM_WORLD", "MPI_COMM_SELF", "<FILES PAST THE FIRST 1024>"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return false;
}

/* Each component's hash takes in those before it. So a name that is guessed in one folder, such as
 * a user's, is not given away in the others. A colon parts a file from a dataset in it. */
void weir_disguise_path(const struct weir_disguise *disguise, const char *path, size_t mount,
                        struct weir_bytes *out)
{
    struct digest digest = {0};
    size_t at = weir_disguise_keeps(path) ? strlen(path) : 0;
    weir_bytes_put(out, path, at);
    for (size_t length; path[at]; at += length) {
        length = strcspn(path + at, "/:");
        length = at < mount && at + length > mount ? mount - at : length;
        bool is_kept = length <= 2 && strspn(path + at, ".*") >= length;
        length += length == 0;
        if (is_kept) {
            weir_bytes_put(out, path + at, length);
        } else {
            digest = hash(disguise, FOR_PATH, digest, path + at, length);
            put_digits(digest, 0, TOKEN, out);
        }
    }
    weir_bytes_put_text(out, "");
}
