/* Unit tests of the parts that the command line reaches only indirectly. */
#include "base/bytes.h"
#include "base/hash.h"
#include "base/shorten.h"
#include "base/sort.h"
#include "base/text.h"
#include "binary/x86_length.h"
#include "model/fields.h"
#include "model/finish.h"
#include "model/pack.h"
#include "query/analysis.h"
#include "read/perf/machine.h"
#include "read/text/cleanup.h"
#include "read/text/line_hash.h"

#include <locale.h>
#include <setjmp.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

static void assert_text(Buf *found, const char *expected)
{
    assert_string_equal(buf_str(found), expected);
    buf_free(found);
}

TEST(numbers_are_whole_or_refused)
{
    uint64_t value = 0;
    assert_true(span_to_fixed(span_of("12,5"), 3, &value));
    assert_int_equal(value, 12500);
    assert_false(span_to_u64(span_of("18446744073709551616"), &value));
    assert_false(span_to_u64(span_of("12x"), &value));
    assert_false(span_to_hex(span_of("10000000000000000"), &value));
}

TEST(cursors_fail_instead_of_overrunning)
{
    Buf bytes = {0};
    put_varint(&bytes, zigzag((uint64_t)-300));
    Cursor cursor = {buf_span(&bytes), false};
    assert_true(unzigzag(take_varint(&cursor)) == (uint64_t)-300 && !cursor.failed);
    assert_int_equal(take_array(&cursor, (uint64_t)1 << 61, 8).len, 0);
    assert_true(cursor.failed);
    buf_free(&bytes);
}

TEST(varints_of_every_length_come_back)
{
    Buf bytes = {0};
    for (unsigned bit = 0; bit < 128; bit++) put_varint(&bytes, ((uint64_t)1 << bit / 2) - bit % 2);
    Cursor cursor = {buf_span(&bytes), false};
    for (unsigned bit = 0; bit < 128; bit++)
        assert_true(take_varint(&cursor) == ((uint64_t)1 << bit / 2) - bit % 2);
    assert_true(!cursor.rest.len && !cursor.failed);
    buf_free(&bytes);
}

TEST(bits_rank_their_members)
{
    Bits set = bits_new(128);
    bits_add(&set, 3);
    bits_add_range(&set, 30, 100);
    bits_add(&set, 127);
    assert_int_equal(bits_count(&set), 72);
    Id rank = 0;
    bits_each (id, &set) {
        assert_true(id == 3 || id == 127 || (id >= 30 && id < 100));
        assert_int_equal(bits_rank(&set, id), rank++);
    }
    assert_int_equal(rank, 72);
    assert_int_equal(bits_rank(&set, 128), 72);
    bits_free(&set);
}

enum { STACKS = 3000, DEEPEST = 9 };

static void assert_stack(const FrameVec *frames, Id leaf, const Id *locations, size_t depth)
{
    for (Id frame = leaf; depth || frame != ROOT_FRAME; frame = frames->at[frame].parent) {
        assert_true(depth-- > 0);
        assert_int_equal(frames->at[frame].location, *locations++);
        assert_true(frames->at[frame].parent < frame && leaf < frames->at[frame].end);
        Id after = frames->at[frame].end;
        assert_true(after == frames->len || frames->at[after].parent < frame);
    }
}

TEST(stacks_are_shared_and_end_up_in_preorder)
{
    static Id locations[STACKS][DEEPEST];
    static Descent descents[STACKS];
    for (Id i = 0; i < STACKS; i++) {
        for (Id depth = 0; depth < DEEPEST; depth++)
            locations[i][depth] = (Id)(hash_pair(i, depth) % 3 + 1);
        descents[i] = (Descent){locations[i], i % (DEEPEST + 1), ROOT_FRAME};
    }
    StackSet set;
    stack_set_init(&set, 0);
    stacks_intern_all(&set, descents, STACKS);
    for (Id i = 0; i < STACKS; i++)
        assert_int_equal(stacks_intern(&set, locations[i], i % (DEEPEST + 1)), descents[i].frame);
    const Id *moved = stacks_order(&set);
    for (Id i = 0; i < STACKS; i++) descents[i].frame = moved[descents[i].frame];
    FrameVec frames = stacks_finish(&set);
    for (Id i = 0; i < STACKS; i++)
        assert_stack(&frames, descents[i].frame, locations[i], i % (DEEPEST + 1));
    vec_free(frames);
}

TEST(the_sort_is_stable)
{
    typedef struct {
        uint64_t key, place;
    } Item;
    VEC(Item) items = {0};
    for (uint64_t i = 0; i < 5000; i++) vec_push(items, (Item){i * 7919 % 101 << (i % 3 * 28), i});
    vec_sort_by_key(items);
    for (size_t i = 1; i < items.len; i++)
        assert_true(
            items.at[i - 1].key < items.at[i].key ||
            (items.at[i - 1].key == items.at[i].key && items.at[i - 1].place < items.at[i].place));
    vec_free(items);
}

TEST(text_is_escaped_and_measured)
{
    Buf out = {0};
    text_escape(&out, span_of("a\033b\xc2\x9b"), false);
    assert_text(&out, "a\\x1bb\\x9b");
    text_shell_word(&out, "it's");
    assert_text(&out, "'it'\\''s'");
    assert_int_equal(text_width(span_of("関数x")), 5);
    assert_int_equal(text_head(span_of("関数"), 3).len, strlen("関"));
}

TEST(long_names_keep_their_function)
{
    Buf out = {0};
    shorten_symbol(&out,
                   span_of("outer::inner::Table<std::pair<int, long>>::insert(int const&, long)"),
                   24, true);
    assert_true(out.len <= 24 && strstr(buf_str(&out), "insert"));
    buf_free(&out);
}

TEST(cleanup_undoes_layers_of_damage)
{
    Buf out = {0};
    uint32_t repairs = cleanup_line(
        &(CleanupState){0}, span_of("[09:12:40] > > \033[31m  a&lt;b\xc2\xa0x\033[m\r"), &out);
    assert_text(&out, "  a<b x");
    assert_int_equal(__builtin_popcount(repairs), 6);
    assert_int_equal(cleanup_line(&(CleanupState){0}, span_of("|          |--5.00%--f"), &out), 0);
    buf_free(&out);
}

TEST(line_hashes_agree_and_tell_lines_apart)
{
    enum { LINES = 300 };
    LineHasher hasher = line_hasher();
    Buf text = {0};
    for (size_t len = 0; len < LINES; len++) buf_printf(&text, "%*s\n", (int)len, "x");
    buf_room(&text, LINE_HASH_PADDING);
    Id ends[LINES];
    uint64_t hashes[LINES];
    size_t seen = 0;
    for (size_t at = 0, count = 0; at < text.len; seen += count) {
        count = hasher.many(buf_span(&text), at, LINES, ends, hashes);
        for (size_t i = 0; i < count; at = ends[i++] + 1) {
            Span line = {text.at + at, ends[i] - at};
            assert_true(hashes[i] == hasher.one(line));
            text.at[at + line.len / 2] ^= 1;
            assert_true(hashes[i] != hasher.one(line));
        }
    }
    assert_int_equal(seen, LINES);
    buf_free(&text);
}

TEST(short_lines_all_get_their_ends)
{
    enum { LINES = 500, ROOM = 100 };
    Buf text = {0};
    for (size_t line = 0; line < LINES; line++) buf_text(&text, line % 7 ? "\n" : "ab\n");
    buf_room(&text, LINE_HASH_PADDING);
    Id ends[ROOM];
    uint64_t hashes[ROOM];
    size_t seen = 0;
    for (size_t at = 0; at < text.len;) {
        size_t count = line_hasher().many(buf_span(&text), at, ROOM, ends, hashes);
        for (size_t i = 0; i < count; at = ends[i++] + 1)
            assert_int_equal(ends[i] - at, seen++ % 7 ? 0 : 2);
    }
    assert_int_equal(seen, LINES);
    buf_free(&text);
}

TEST(fields_may_hold_blanks)
{
    Span value;
    assert_true(
        field_find(span_of("next_comm=Pool Worker 3 next_pid=9"), span_of("next_comm"), &value) &&
        span_is(value, "Pool Worker 3"));
    assert_true(field_find(span_of("fd: 0x3, count: 0x10"), span_of("fd"), &value) &&
                span_is(value, "0x3"));
    assert_false(field_find(span_of("a=1"), span_of("b"), &value));
}

TEST(vector_instructions_have_their_length)
{
    assert_int_equal(x86_shape(span_of("\xc5\xfb\x93\xc1")).length, 4);
    assert_int_equal(x86_shape(span_of("\x62\xf3\x6d\x48\x25\x5c\x77\x01\x01")).length, 9);
    assert_int_equal(x86_shape(span_of("\x62\xf3")).length, 0);
}

TEST(a_mapping_splits_what_it_covers)
{
    Regions regions = {0};
    regions_map(&regions, (Region){100, 400, 0, 1});
    regions_map(&regions, (Region){200, 300, 0, 2});
    assert_int_equal(regions_find(&regions, 199)->object, 1);
    assert_int_equal(regions_find(&regions, 200)->object, 2);
    assert_int_equal(regions_find(&regions, 300)->file_offset, 200);
    assert_null(regions_find(&regions, 400));
    vec_free(regions);
}

TEST(totals_count_recursion_once)
{
    Profile profile;
    Builder builder;
    builder_init(&builder, &profile);
    Id function =
        builder_function(&builder, (Function){.name = builder_string(&builder, span_of("f"))});
    Id location = builder_plain_location(&builder, function, KIND_USER);
    Id context = builder_context(
        &builder, (Context){.event = builder_event(&builder, span_of("e"), FORMAT_FOLDED)});
    const Id stack[] = {location, location, location};
    for (size_t depth = 1; depth <= COUNT_OF(stack); depth++)
        builder_sample(&builder,
                       (Sample){builder_stack(&builder, stack, depth), context, 0, 1, depth, 10});
    profile_finish(&builder);
    Analysis analysis;
    Holds holds = {0};
    Error error;
    analysis_init(&analysis, &profile, NULL, NULL);
    const Tally *tally = analysis_tally(&analysis, &(Scope){0}, NULL, false, &holds, &error);
    assert_int_equal(tally->groups.len, 1);
    assert_int_equal(group_figures(tally, 0, SIDE_CURRENT, false).total, 30);
    assert_ptr_equal(analysis_tally(&analysis, &(Scope){0}, NULL, false, &holds, &error), tally);
    holds_release(&holds);
    analysis_free(&analysis);
    profile_free(&profile);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_whole_or_refused),
        cmocka_unit_test(cursors_fail_instead_of_overrunning),
        cmocka_unit_test(varints_of_every_length_come_back),
        cmocka_unit_test(bits_rank_their_members),
        cmocka_unit_test(stacks_are_shared_and_end_up_in_preorder),
        cmocka_unit_test(short_lines_all_get_their_ends),
        cmocka_unit_test(the_sort_is_stable),
        cmocka_unit_test(text_is_escaped_and_measured),
        cmocka_unit_test(long_names_keep_their_function),
        cmocka_unit_test(cleanup_undoes_layers_of_damage),
        cmocka_unit_test(line_hashes_agree_and_tell_lines_apart),
        cmocka_unit_test(fields_may_hold_blanks),
        cmocka_unit_test(vector_instructions_have_their_length),
        cmocka_unit_test(a_mapping_splits_what_it_covers),
        cmocka_unit_test(totals_count_recursion_once),
    };
    setlocale(LC_CTYPE, "C.UTF-8");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
