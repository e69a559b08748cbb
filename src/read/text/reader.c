#include "read/text/reader.h"

#include "base/text.h"

#include <inttypes.h>

const TextReader *text_other_reader(TextReading *text)
{
    Format wanted = text->reading->options->format;
    if (!span_trim(lines_text(&text->lines, 0)).len) return NULL;
    for (const TextReader *const *reader = text->readers; *reader; reader++)
        if (*reader != text->current && (wanted == FORMAT_COUNT || wanted == (*reader)->format) &&
            (*reader)->probe(text))
            return *reader;
    return NULL;
}

bool text_line(TextReading *text, Unwrapper *unwrapper, Span *line)
{
    if (!reading_continue(text->reading) || !lines_peek(&text->lines, 0)) return false;
    if (unwrapper) unwrap_line(unwrapper);
    *line = lines_text(&text->lines, 0);
    return true;
}

uint64_t text_line_number(TextReading *text)
{
    const Line *line = lines_peek(&text->lines, 0);
    return line ? line->number : text->lines.count;
}

void text_count_skipped(TextReading *text, uint64_t number, Span line)
{
    enum { SHOWN_COLUMNS = 100 };
    Capture *capture = &text->reading->capture;
    Span shown = text_head(span_trim(line), SHOWN_COLUMNS);
    if (capture->skipped_lines < SKIPPED_LINES_KEPT)
        capture->first_skipped[capture->skipped_lines] =
            (SkippedLine){number, builder_string(text->builder, shown)};
    capture->skipped_lines++;
}

/* The "# name : value" lines that perf's --header prints. */
static void read_comment(Reading *reading, Span comment)
{
    Span name;
    Span value;
    if (!span_split(comment, ":", &name, &value)) return;
    name = span_trim(name);
    value = span_trim(value);
    uint64_t lost = 0;
    if (span_is(name, "hostname")) reading_set_host(reading, value);
    if (span_is(name, "Total Lost Samples") && span_to_u64(value, &lost))
        reading->capture.lost_samples = MAX(reading->capture.lost_samples, lost);
    for (Fact fact = 0; fact < FACT_COUNT; fact++)
        if (span_is(name, fact_name(fact)))
            reading->capture.facts[fact] = builder_optional(reading->builder, value);
}

void text_skip(TextReading *text)
{
    Span line = span_trim(lines_text(&text->lines, 0));
    if (span_eat(&line, "#")) read_comment(text->reading, line);
    else if (line.len) text_count_skipped(text, text_line_number(text), line);
    lines_drop(&text->lines);
}

bool text_pass(TextReading *text)
{
    if (text_other_reader(text)) return false;
    text_skip(text);
    return true;
}

bool text_ends_here(TextReading *text)
{
    const Line *line = lines_peek(&text->lines, 0);
    return line && line->unended;
}

void text_cut_here(TextReading *text, const char *what)
{
    reading_partial(text->reading,
                    "the file is cut short at line %" PRIu64 "; its last %s is left out",
                    text_line_number(text), what);
    lines_drop(&text->lines);
}
