/* Prints the layout of a file on Lustre, and finds the targets of an access in it. */
#include "cli/dump_stripes.h"

#include <inttypes.h>

void weir_striping_describe(const struct weir_striping *file, struct weir_text *out)
{
    weir_text_put_string(out, "# DXT, Lustre stripe components:\n");
    for (size_t place = 0; place < file->count; place++) {
        const struct weir_component *part = &file->components[place];
        weir_text_print(out, "#\t[Component %zu] stripe_ext: %" PRId64 " - ", place + 1,
                        part->start);
        if (part->end == -1)
            weir_text_put_string(out, "EOF");
        else
            weir_text_put_signed(out, part->end);
        weir_text_print(out, ", stripe_size: %" PRId64 ", stripe_count: %" PRId64 ", OSTs:",
                        part->stripe_size, (int64_t)part->target_count);
        for (int64_t i = 0; i < (int64_t)part->target_count; i++) {
            weir_text_put_string(out, " ");
            weir_text_put_signed(out, part->targets[i]);
        }
        weir_text_put_string(out, "\n");
    }
}

bool weir_striping_put_targets(const struct weir_striping *file,
                               const struct weir_trace_event *event, const char *first,
                               const char *between, struct weir_text *out)
{
    /* Wide enough for whatever a log holds. */
    __int128 position = event->offset, finish = position + event->length;
    int64_t listed = 0;
    for (size_t place = 0; place < file->count; place++) {
        const struct weir_component *part = &file->components[place];
        int64_t start = part->start, size = part->stripe_size;
        int64_t count = (int64_t)part->target_count, extent_end = part->end;
        __int128 end = extent_end == -1 || extent_end > finish ? finish : extent_end;
        if (count == 0 || size <= 0 || position < start)
            continue;
        for (uint64_t stripe = (uint64_t)(position - start) / (uint64_t)size; position < end;) {
            weir_text_put_string(out, listed++ ? between : first);
            weir_text_put_signed(out, part->targets[stripe++ % (uint64_t)count]);
            /* darshan-dxt-parser leaves a component once the line is as long as it is wide. */
            position = listed >= count ? end : start + (__int128)stripe * size;
        }
    }
    return listed > 0;
}
