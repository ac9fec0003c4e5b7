package org.fujizuka.protocol.recording;

import java.util.ArrayList;
import java.util.List;

/** One rank's spans from its start to its end. When they get too many, the shortest are merged. */
public final class Track {
  private final int most;
  private List<Span> spans = new ArrayList<>();

  /** Neighbours that together are no longer than this become one. */
  private long grainPs;

  public Track(int most) {
    this.most = Math.max(2, most);
  }

  public void add(Span span, boolean sameCall) {
    append(span, sameCall);
    while (spans.size() > most) {
      grainPs =
          Math.max(2 * grainPs, 1 + (span.toPs() - spans.getFirst().fromPs()) / most / Long.SIZE);
      List<Span> finer = spans;
      spans = new ArrayList<>();
      finer.forEach(each -> append(each, false));
    }
  }

  private void append(Span span, boolean sameCall) {
    if (!spans.isEmpty() && (sameCall || span.toPs() - spans.getLast().fromPs() <= grainPs)) {
      spans.add(spans.removeLast().and(span, sameCall));
    } else {
      spans.add(span);
    }
  }

  public List<Span> spans() {
    return List.copyOf(spans);
  }
}
