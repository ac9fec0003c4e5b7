/* Works out a probe's memory traffic from the addresses that it passes now and then. */
#ifndef FUJIZUKA_SAMPLES_H
#define FUJIZUKA_SAMPLES_H

#include "caches.h"
#include "description.h"

struct stream_state {
  /* Its address at the last sample. */
  long last;
  /* In a loop: how far it moves from one start of the loop to the next. In a block: the largest step of this burst. */
  long step;
  /* In a burst: the previous address, the range of the addresses, and the pointer that they come from, or 0 if they
   * differ. */
  long previous, lowest, highest, origin;
};

struct probe_state {
  /* The probe's count at its last sample, and when its traffic was last charged. */
  long count, charged_count;
  /* The traffic of so many iterations, which have been sampled since the thread last settled. */
  struct traffic traffic;
  double iterations;
  /* An iteration's traffic, as far as it is known. */
  struct traffic rate;
  /* The traffic of the scattered streams in this burst. */
  struct traffic burst_traffic;
  int burst, burst_touches;
  /* The samples in a row that have needed nothing from the next level. */
  long quiet_samples;
  bool has_gaps, has_paused;
  unsigned random;
};

struct sample {
  const struct probe *probe;
  const struct stream *streams;
  struct probe_state *state;
  struct stream_state *stream_states;
  struct caches *caches;
  bool fills_lines;
  /* The probe's count with this sample, and the iterations of the loop that has just ended. */
  long count, iterations;
  const long *values;
};

/* Both return the iterations until the next sample. */
long sample_loop(const struct sample *sample);
long sample_block(const struct sample *sample);

#endif
