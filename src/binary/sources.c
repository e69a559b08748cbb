#include "binary/sources.h"

#include "base/files.h"

enum { LARGEST_SOURCE = 64 << 20 };

/* The tree may have been copied from any depth, so ever shorter ends of the path are tried. */
static bool read_below(const char *directory, Span path, Buf *content)
{
    Buf full = {0};
    bool found = false;
    for (; path.len && !found; span_field(&path, "/")) {
        buf_clear(&full);
        buf_printf(&full, "%s/%.*s", directory, SPAN_ARG(path));
        found = read_regular(buf_str(&full), LARGEST_SOURCE, content);
    }
    buf_free(&full);
    return found;
}

static bool read_source(const Finder *finder, const char *path, Buf *content)
{
    vec_each (directory, finder->options.source_dirs)
        if (read_below(*directory, span_of(path), content)) return true;
    if (finder->options.symfs && read_below(finder->options.symfs, span_of(path), content))
        return true;
    if (read_regular(path, LARGEST_SOURCE, content)) return true;
    vec_each (directory, finder->capture_dirs)
        if (read_below(*directory, span_of(path), content)) return true;
    return false;
}

bool source_line(Sources *sources, const Finder *finder, const char *file, uint32_t line,
                 Span *text)
{
    StrId id = strings_intern(&sources->names, span_of(file));
    vec_extend(sources->files, id + 1);
    SourceFile *source = &sources->files.at[id];
    if (!source->searched && read_source(finder, file, &source->content))
        for (Span rest = buf_span(&source->content); rest.len; span_field(&rest, "\n"))
            vec_push(source->starts, (Id)(rest.at - source->content.at));
    source->searched = true;
    if (!line || line > source->starts.len) return false;
    Span rest = span_from(buf_span(&source->content), source->starts.at[line - 1]);
    *text = span_field(&rest, "\n");
    span_chop(text, "\r");
    return true;
}

void sources_free(Sources *sources)
{
    vec_each (file, sources->files) {
        buf_free(&file->content);
        vec_free(file->starts);
    }
    vec_free(sources->files);
    strings_free(&sources->names);
}
