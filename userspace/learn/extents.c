// SPDX-License-Identifier: GPL-2.0
#include "learn/table.h"

/* A missing block costs a trip to the disk, and a needless one far less. */
static constexpr int ONE_RUN_IN = 5;
static constexpr int JOIN_GAP = 2;
/* A trace from strace has no ranges.  Small files are read whole; large ones rarely are. */
static constexpr int BLIND_BLOCKS = 256;
/* A file that was read from end to end will be again, after it has grown. */
static constexpr int GROWTH_FACTOR = 4;
static constexpr int GROWTH_BLOCKS = 64;

struct edge {
	u32 block;
	int step;
	u32 order;
};

static int by_block(const void *a, const void *b)
{
	return FR_COMPARE(((const struct edge *)a)->block, ((const struct edge *)b)->block);
}

static int by_order(const void *a, const void *b)
{
	return FR_COMPARE(((const struct fr_span *)a)->order, ((const struct fr_span *)b)->order);
}

/* The stretches that at least @needed spans cover. */
static GArray *common_spans(GArray *edges, int needed)
{
	GArray *spans = fr_array_new(struct fr_span);
	u32 from = 0, order = 0;
	int depth = 0;

	g_array_sort(edges, by_block);
	fr_array_each(edge, edges, const struct edge) {
		if (depth >= needed && edge->block > from)
			fr_array_push(spans, struct fr_span, from, edge->block, order);
		if (edge->step > 0)
			order = edge->order;
		depth += edge->step;
		from = edge->block;
	}
	return spans;
}

/* NULL if no run shows ranges.  @size is that of the latest run, in blocks. */
static GArray *used_spans(const struct fr_corpus *corpus, u32 file, u32 *size)
{
	g_autoptr(GArray) edges = fr_array_new(struct edge);
	u32 count, runs = 0;
	const struct fr_occurrence *seen = fr_corpus_recent(corpus, file, &count);
	const u64 bytes = fr_run_touch(fr_corpus_run(corpus, seen[count - 1].run),
				       seen[count - 1].position)->size;

	*size = fr_blocks_in(bytes);
	for (; count--; seen++) {
		const struct fr_run *run = fr_corpus_run(corpus, seen->run);
		const struct fr_first *touch = fr_run_touch(run, seen->position);

		/* At another size it was another version, with its parts in other places. */
		if (!(run->summary.flags & FR_TRACE_RANGES) || (bytes && touch->size != bytes))
			continue;
		runs++;
		if (!touch->spans)
			continue;
		fr_array_each(span, touch->spans, const struct fr_span) {
			fr_array_push(edges, struct edge, span->first, 1, span->order);
			fr_array_push(edges, struct edge, span->end, -1, 0);
		}
	}
	return runs ? common_spans(edges, (int)(runs + ONE_RUN_IN - 1) / ONE_RUN_IN) : nullptr;
}

static void join_in_order(GArray *spans)
{
	struct fr_span *last = nullptr;
	u32 kept = 0;

	g_array_sort(spans, by_order);
	fr_array_each(span, spans, const struct fr_span) {
		if (last && span->first - last->end <= JOIN_GAP) {
			last->end = span->end;
		} else {
			last = &g_array_index(spans, struct fr_span, kept++);
			*last = *span;
		}
	}
	g_array_set_size(spans, kept);
}

void fr_fit_spans(GArray *spans)
{
	u32 gap = JOIN_GAP, cell = FR_SPAN_CELL;

	fr_array_each(span, spans, const struct fr_span)
		cell = MAX(cell, span->end / (FR_MAX_EXTENTS / 4));
	do {
		fr_spans_join(spans, gap, cell);
		gap *= 2;
	} while (spans->len > FR_MAX_EXTENTS);
	join_in_order(spans);
}

u32 fr_add_extents(struct fr_draft *draft, const struct fr_corpus *corpus, u32 file)
{
	GArray *extents = draft->sections[FR_SECTION_EXTENTS];
	u32 size, blocks = 0;
	g_autoptr(GArray) spans = used_spans(corpus, file, &size);

	if (!spans) {
		fr_array_push(extents, struct fr_extent, 0, BLIND_BLOCKS);
		return CLAMP(size, 1, BLIND_BLOCKS);
	}
	fr_fit_spans(spans);
	fr_array_each(span, spans, const struct fr_span) {
		u64 count = span->end - span->first;

		blocks += count;
		if (!span->first && span->end >= size)
			count = MIN(count * GROWTH_FACTOR + GROWTH_BLOCKS, S32_MAX);
		fr_array_push(extents, struct fr_extent, span->first, count);
	}
	return blocks;
}
