/*
 * Sampling every loop would make short ones many times slower. So a sample also stands for the iterations since the
 * last: if a stream has moved about as far as those would take it, all that lies between has been touched.
 */
#include "samples.h"

#include <stdlib.h>

#include "processor.h"

/* These set the cost and the resolution of sampling, and are not facts about a machine. */
enum {
  SAMPLED_BYTES = 16 << 10,
  BLOCK_PERIOD = 2048,
  /* While a loop needs nothing from memory, some samples in a row are followed by a pause of at most so many. */
  SAMPLES_IN_A_ROW = 4,
  LONGEST_PAUSE = 32,
  MOST_DOUBLINGS = 4,
  /* A stream may skip this many times the bytes that it uses, as when it leaves out a halo or other fields. */
  MOST_SPARSENESS = 8,
  SHORT_BURST = 3,
  LONG_BURST = 64,
  /* The iterations that make up for the host's time for one page or one line. */
  ITERATIONS_PER_TOUCH = 192,
  MOST_TOUCHED_ROWS = 4096,
  PREFETCHED_ROWS = 16,
};

/* Samples are frequent while little is known. They vary, so as to fall in step with no loop. */
static long next_period(const struct sample *sample, long usual) {
  struct probe_state *state = sample->state;
  state->random = state->random * 1103515245 + 12345;
  long period = smaller(usual, sample->count / 2);
  return 1 + period - (period * (state->random >> 24) >> 10);
}

static int flags_of(const struct sample *sample, int stream, bool is_dense) {
  int flags = sample->streams[stream].flags;
  return flags | (sample->fills_lines && is_dense && !(flags & READS) ? FILLS_LINES : 0);
}

struct range {
  long start, end;
  double weight;
  int flags;
};

/* The range that a stream with no gaps between its lines has touched in "starts" starts of its loop. */
static struct range range_of(const struct sample *sample, int stream, double starts) {
  long first = sample->values[2 * stream], stride = sample->values[2 * stream + 1],
       reach = (sample->iterations - 1) * stride;
  long bytes = sample->streams[stream].bytes, last = sample->stream_states[stream].last, moved = first - last;
  struct range made = {first + (reach < 0 ? reach : 0), first + (reach > 0 ? reach : 0) + bytes, 1,
                       flags_of(sample, stream, labs(stride) <= bytes)};
  double used = (starts - 1) * (made.end - made.start + processor.line_bytes / 2);
  if (starts <= 1 || !moved) return made;
  if (labs(moved) > MOST_SPARSENESS * used) {
    made.weight = starts;
  } else {
    *(moved > 0 ? &made.start : &made.end) -= moved - (long)(moved / starts);
    made.weight = smaller(1, used * starts / (starts - 1) / labs(moved));
  }
  return made;
}

/* Streams advance together, so that one finds in the cache what another has just loaded. */
static void touch_ranges(const struct sample *sample, const struct range *ranges, int count, struct traffic *sum) {
  long longest = 0;
  for (int i = 0; i < count; i++) longest = larger(longest, ranges[i].end - ranges[i].start);
  long piece = count > 1 ? 2 * PAGE_BYTES : longest;
  for (long done = 0; done < longest; done += piece) {
    for (int i = 0; i < count; i++) {
      long start = ranges[i].start + done;
      touch(sample->caches, start, smaller(ranges[i].end, start + piece), ranges[i].flags, ranges[i].weight, sum);
    }
  }
}

/* A stream that takes a new line in each iteration, such as a column of a matrix. Returns the rows that it has touched.
 */
static long touch_rows(const struct sample *sample, int stream, double starts, struct traffic *sum) {
  struct stream_state *state = &sample->stream_states[stream];
  long first = sample->values[2 * stream], stride = sample->values[2 * stream + 1],
       bytes = sample->streams[stream].bytes;
  long moved = first - state->last, rows = sample->iterations;
  /* If each start is a little to the side of the last, the rows are used one piece after another. */
  bool slides = moved && labs(moved) < smaller(starts * processor.line_bytes, labs(stride));
  if (slides) state->step = moved / starts;
  long width = slides && starts > 1 ? moved - state->step : 0,
       touched = starts > 1 ? smaller(rows, MOST_TOUCHED_ROWS) : rows;
  double weight = (double)rows / touched, lines = starts * rows * (1 + (bytes - 1) / (long)processor.line_bytes);
  if (!slides && moved) weight *= state->step ? larger(1, starts * labs(state->step) / processor.line_bytes) : starts;
  struct traffic own = {0};
  for (long row = 0, at = first; row < touched; row++, at += stride) {
    touch(sample->caches, at - (width > 0 ? width : 0), at + bytes - (width < 0 ? width : 0),
          sample->streams[stream].flags, weight, &own);
  }
  if (rows * larger(bytes, processor.line_bytes) > processor.l1_bytes) own.l2_bytes = lines * processor.line_bytes;
  if (bytes < processor.line_bytes && !(state->step && rows <= PREFETCHED_ROWS)) {
    own.memory_waits = own.read_bytes / processor.line_bytes;
    own.l2_waits = larger(0, own.l2_bytes / processor.line_bytes - own.memory_waits);
  }
  add_traffic(sum, &own, 1);
  return touched;
}

long sample_loop(const struct sample *sample) {
  struct probe_state *state = sample->state;
  int streams = sample->probe->streams, dense = 0;
  long elapsed = state->has_paused ? sample->iterations : sample->count - state->count, widest = 1, touches = 0;
  double starts = (double)elapsed / sample->iterations;
  struct traffic found = {0};
  struct range ranges[streams + 1];
  for (int i = 0; i < streams; i++) {
    long stride = labs(sample->values[2 * i + 1]);
    state->has_gaps |= sample->streams[i].flags & HAS_STRIDE_OF_ARRAY && stride > sample->streams[i].bytes &&
                       stride > (long)sizeof(double);
    if (stride - sample->streams[i].bytes < processor.line_bytes || sample->iterations == 1) {
      ranges[dense++] = range_of(sample, i, starts);
      widest = larger(widest, stride);
    } else {
      touches += touch_rows(sample, i, starts, &found);
    }
    sample->stream_states[i].last = sample->values[2 * i];
  }
  touch_ranges(sample, ranges, dense, &found);
  state->count = sample->count;
  state->quiet_samples = found.read_bytes || found.written_bytes ? 0 : state->quiet_samples + 1;
  /* The first sample after a pause only brings the caches up to date. */
  if (!state->has_paused || !state->quiet_samples) {
    add_traffic(&state->traffic, &found, 1);
    state->iterations += elapsed;
  }
  long usual =
      larger(streams ? SAMPLED_BYTES / larger(widest, sizeof(float)) : BLOCK_PERIOD, touches * ITERATIONS_PER_TOUCH);
  state->has_paused = state->quiet_samples > SAMPLES_IN_A_ROW && state->quiet_samples % SAMPLES_IN_A_ROW == 0;
  return next_period(sample, state->has_paused
                                 ? larger(usual, sample->iterations) * smaller(LONGEST_PAUSE, state->quiet_samples)
                                 : usual);
}

static bool is_scattered(const struct stream_state *stream) { return labs(stream->step) > processor.line_bytes; }

/* One access of a scattered stream. It is waited for, unless it follows the line before it. */
static void touch_scattered(const struct sample *sample, int stream, double weight, struct traffic *sum) {
  long address = sample->values[2 * stream];
  struct traffic own = {0};
  bool is_foreseen = is_in_l1(sample->caches, address - processor.line_bytes);
  touch(sample->caches, address, address + sample->streams[stream].bytes, sample->streams[stream].flags, 1, &own);
  double waits = is_foreseen || !own.l2_bytes                    ? 0
                 : sample->streams[stream].flags & LEADS_TO_NEXT ? processor.overlapped_misses
                                                                 : 1;
  *(own.read_bytes ? &own.memory_waits : &own.l2_waits) = waits;
  add_traffic(sum, &own, weight);
}

/* Samples alone would take long to bring a table into L2, so one that fits is brought in as a whole. Returns its pages.
 */
static long touch_table(const struct sample *sample, int number, long elapsed, struct traffic *sum) {
  const struct stream_state *stream = &sample->stream_states[number];
  int flags = sample->streams[number].flags;
  long bytes = stream->highest - stream->lowest;
  long room =
      (flags & IS_SHARED ? sample->caches->shared_l2 : sample->caches->l2).capacity_lines * processor.line_bytes;
  if (!stream->origin || bytes > room || bytes > elapsed * processor.line_bytes) return 0;
  touch(sample->caches, stream->lowest, stream->highest + 1, flags | SKIPS_L1, 1, sum);
  return bytes / PAGE_BYTES + 1;
}

/* A stream that moves by small steps is taken to have done so since the last sample. */
static void touch_steady(const struct sample *sample, int number, long elapsed, struct traffic *sum) {
  const struct stream_state *stream = &sample->stream_states[number];
  long address = sample->values[2 * number], bytes = sample->streams[number].bytes, moved = address - stream->last;
  long expected = elapsed * larger(labs(stream->step), stream->step ? bytes : 1);
  int flags = sample->streams[number].flags;
  if (labs(moved) <= MOST_SPARSENESS * expected) {
    double weight = moved ? smaller(1, 2.0 * expected / labs(moved)) : 1;
    touch(sample->caches, moved > 0 ? stream->last : address, (moved > 0 ? address : stream->last) + bytes, flags,
          weight, sum);
  } else {
    touch(sample->caches, address, address + bytes, flags, larger(1, expected / processor.line_bytes), sum);
  }
}

/* Notes one more address of a burst, and returns whether the stream is scattered. */
static bool follow(struct stream_state *stream, long address, long origin, bool is_first) {
  if (is_first) {
    *stream = (struct stream_state){stream->last, 0, address, address, address, origin};
    return false;
  }
  if (labs(address - stream->previous) > labs(stream->step)) stream->step = address - stream->previous;
  if (origin != stream->origin) stream->origin = 0;
  stream->lowest = address < stream->lowest ? address : stream->lowest;
  stream->highest = address > stream->highest ? address : stream->highest;
  stream->previous = address;
  return is_scattered(stream);
}

/*
 * A block is sampled in bursts of consecutive passes. A short one shows whether each stream is steady. If one is not,
 * the burst goes on: its first half warms the caches, and its second half is measured.
 */
long sample_block(const struct sample *sample) {
  struct probe_state *state = sample->state;
  int streams = sample->probe->streams, scattered = 0, place = state->burst++;
  long elapsed = sample->count - state->count, touches = 0;
  double before = state->traffic.l2_bytes;
  if (!streams) return next_period(sample, BLOCK_PERIOD << MOST_DOUBLINGS);
  for (int i = 0; i < streams; i++) {
    struct stream_state *stream = &sample->stream_states[i];
    if (place >= SHORT_BURST && !is_scattered(stream)) continue;
    if (!follow(stream, sample->values[2 * i], sample->values[2 * i + 1], !place)) continue;
    scattered++;
    if (place == LONG_BURST / 2) touches += touch_table(sample, i, elapsed, &state->traffic);
    touch_scattered(sample, i, place >= LONG_BURST / 2, &state->burst_traffic);
  }
  state->burst_touches += touches;
  if (state->burst < (scattered ? LONG_BURST : SHORT_BURST)) return 1;
  for (int i = 0; i < streams; i++) {
    if (!is_scattered(&sample->stream_states[i])) touch_steady(sample, i, elapsed, &state->traffic);
    sample->stream_states[i].last = sample->values[2 * i];
  }
  add_traffic(&state->traffic, &state->burst_traffic, elapsed / (LONG_BURST / 2.0));
  long usual = larger(BLOCK_PERIOD, (state->burst_touches + 6 * LONG_BURST * (scattered > 0)) * ITERATIONS_PER_TOUCH);
  state->burst_traffic = (struct traffic){0};
  state->burst = state->burst_touches = 0;
  state->count = sample->count;
  state->iterations += elapsed;
  /* Samples grow rare while nothing misses L1. */
  state->quiet_samples = state->traffic.l2_bytes > before || scattered ? 0 : state->quiet_samples + 1;
  return next_period(sample, usual << (int)smaller(MOST_DOUBLINGS, state->quiet_samples / SAMPLES_IN_A_ROW));
}
