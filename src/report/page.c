/* The page: its frame, its styles and script, and each section's data in an element of its own. */
#include "base/error.h"
#include "report/report.h"

#include <sodium.h>
#include <string.h>

/* The build joins the files of style/ and of script/ in WEIR_ASSETS. */
__asm__(".pushsection .rodata\n"
        "weir_report_style: .incbin \"" WEIR_ASSETS "/style\"\n.byte 0\n"
        "weir_report_script: .incbin \"" WEIR_ASSETS "/script\"\n.byte 0\n"
        ".globl weir_report_style, weir_report_script\n"
        ".popsection");
extern const char weir_report_style[], weir_report_script[];

/* Bytes of data. The rest of 5 MB is for the styles, the script, and the sections' small change. */
enum { KB = 1000, ROOM = 4700 * KB };

/* Files come last, and may have what the others leave. One with no function is a topic. */
static const struct section {
    const char *name;
    size_t room;
    json_t *(*gather)(const struct weir_report *report, size_t room, struct weir_error *error);
} sections[] = {
    {"activity", 1200 * KB, weir_report_activity},
    {"offsets", 1100 * KB, weir_report_offsets},
    {"sizes", 10 * KB, weir_report_sizes},
    {"peers", 400 * KB, weir_report_peers},
    {"calls", 200 * KB, NULL},
    {"sites", 200 * KB, NULL},
    {"comms", 50 * KB, NULL},
    {"types", 250 * KB, NULL},
    {"hints", 50 * KB, NULL},
    {"regions", 150 * KB, NULL},
    {"steps", 50 * KB, NULL},
    {"processes", 250 * KB, NULL},
    {"files", 2500 * KB, weir_report_files},
};

static void put_permission(const char *directive, const char *text, FILE *out)
{
    unsigned char hash[crypto_hash_sha256_BYTES];
    char shown[sodium_base64_ENCODED_LEN(sizeof hash, sodium_base64_VARIANT_ORIGINAL)];
    crypto_hash_sha256(hash, (const unsigned char *)text, strlen(text));
    sodium_bin2base64(shown, sizeof shown, hash, sizeof hash, sodium_base64_VARIANT_ORIGINAL);
    fprintf(out, "; %s 'sha256-%s'", directive, shown);
}

/* The policy allows no request, no code but the page's own, and no text to become markup. */
static void put_head(FILE *out)
{
    fputs("<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
          "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'",
          out);
    put_permission("style-src", weir_report_style, out);
    put_permission("script-src", weir_report_script, out);
    fprintf(out,
            "\">\n<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<meta name=\"generator\" content=\"weir " WEIR_VERSION "\">\n"
            "<title>Weir report</title>\n<style>%s</style>\n"
            "<script type=\"module\">%s</script>\n</head>\n<body>\n"
            "<noscript>This report is drawn by JavaScript. Without it, use weir summary and "
            "weir show.</noscript>\n",
            weir_report_style, weir_report_script);
}

/* Takes over the data, which may be NULL. */
static bool put_data(const char *name, json_t *data, size_t *room, FILE *out)
{
    fprintf(out, "<script type=\"application/json\" id=\"data-%s\">", name);
    size_t size = data ? weir_report_put(data, out) : SIZE_MAX;
    fputs("</script>\n", out);
    json_decref(data);
    *room -= size < *room ? size : *room;
    return size != SIZE_MAX;
}

static json_t *summary_json(const struct weir_report *report, const char *log_name)
{
    json_t *json = weir_json_summary(report->summary, log_name);
    json = weir_json_with(json, "start", weir_json_count(weir_log_start(report->log).tv_sec));
    return weir_report_trimmed(weir_json_with(json, "release", json_string(WEIR_VERSION)));
}

bool weir_report_write(const struct weir_log *log, const char *log_name, FILE *out,
                       struct weir_error *error)
{
    struct weir_summary *summary = weir_summary_new(log, error);
    if (!summary)
        return false;
    struct weir_report report = {log, summary};
    size_t room = ROOM;
    weir_fail_memory(error); /* the cause of any failure that words none */
    put_head(out);
    bool is_put = put_data("summary", summary_json(&report, log_name), &room, out);
    for (size_t i = 0; i < sizeof sections / sizeof *sections && is_put; i++) {
        const struct section *section = &sections[i];
        size_t share = section->room < room ? section->room : room;
        json_t *data = section->gather ? section->gather(&report, share, error)
                                       : weir_report_topic(&report, section->name, share, error);
        is_put = put_data(section->name, data, &room, out);
    }
    fputs("</body>\n</html>\n", out);
    weir_summary_free(summary);
    return is_put;
}
