package org.fujizuka.kernel;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One partition's pending events: a calendar queue (Brown, 1988) whose buckets are the windows.
 * Adding and taking an event cost a constant, and allocate nothing. Owned by the partition's
 * thread.
 *
 * <p>Nodes cannot affect each other inside a window, so a window is never sorted as a whole: its
 * events are put into short sorted lists, one for each node, and taken node by node in address
 * order, which suits the cache.
 */
final class EventQueue {
  static final int NONE = -1;

  private static final int WHEEL = 1 << 12;
  private static final int CHUNK_BITS = 5;
  private static final int CHUNK = 1 << CHUNK_BITS;

  /** A page of far events comes onto the wheel once its first event is this near, and then fits. */
  private static final int PAGE = WHEEL / 2;

  private static final int CHUNKS_READ_AHEAD = 8;

  private final long windowPs;
  private final int firstNode;
  private final FarEvents far = new FarEvents(PAGE);

  // Events lie in chunks of one pool. A bucket is a list of chunks, the newest first.
  private long[] words = new long[0];

  /** Not an array of a narrower type, since the type check of each store would read the message. */
  private @Nullable Object[] messages = new Object[0];

  private int[] nextOfNode = new int[0];
  private int[] nextChunk = new int[0];
  private int freeChunk = NONE;
  private final int[] newestOfBucket = new int[WHEEL];
  private final Bits filledBuckets = new Bits(WHEEL);

  private final int[] firstOfNode;
  private final Bits busyNodes;
  private int cursor;

  private long window;
  private long windowStartPs;

  /** The end of the window while it is open, and its start otherwise. */
  private long openUntilPs;

  private long size;

  /** Keeps the compiler from dropping reads. */
  @SuppressWarnings("unused")
  private int readSum;

  EventQueue(long windowPs, int firstNode, int nodes) {
    this.windowPs = windowPs;
    this.firstNode = firstNode;
    firstOfNode = new int[nodes];
    busyNodes = new Bits(nodes);
    Arrays.fill(firstOfNode, NONE);
    Arrays.fill(newestOfBucket, NONE);
  }

  long size() {
    return size;
  }

  /** The latest window that has been opened. */
  long window() {
    return window;
  }

  boolean isInNextWindow(long timePs) {
    return timePs - windowStartPs < 2 * windowPs;
  }

  /** Adds an event. One inside the open window must not be for a node that has had its turn. */
  void add(long timePs, long order, long target, long data, @Nullable Object message) {
    size++;
    long ahead = (timePs - windowStartPs) / windowPs;
    if (ahead >= WHEEL) {
      far.add(window + ahead, timePs, order, target, data, message);
      return;
    }
    int event = allocate((int) (window + ahead) & (WHEEL - 1));
    int at = event * Event.WORDS;
    words[at] = timePs;
    words[at + 1] = order;
    words[at + 2] = target;
    words[at + 3] = data;
    messages[event] = message;
    if (timePs < openUntilPs) {
      sortIn(event);
    }
  }

  private int allocate(int bucket) {
    int newest = newestOfBucket[bucket];
    int event = newest + 1;
    if ((event & (CHUNK - 1)) == 0) {
      if (freeChunk == NONE) {
        grow();
      }
      int chunk = freeChunk;
      freeChunk = nextChunk[chunk];
      nextChunk[chunk] = newest >> CHUNK_BITS;
      filledBuckets.set(bucket);
      event = chunk << CHUNK_BITS;
    }
    newestOfBucket[bucket] = event;
    return event;
  }

  private void grow() {
    int old = nextChunk.length;
    int chunks = old + old / 2 + 64;
    words = Arrays.copyOf(words, Math.multiplyExact(chunks, CHUNK * Event.WORDS));
    messages = Arrays.copyOf(messages, chunks * CHUNK);
    nextOfNode = Arrays.copyOf(nextOfNode, chunks * CHUNK);
    nextChunk = Arrays.copyOf(nextChunk, chunks);
    for (int chunk = chunks - 1; chunk >= old; chunk--) {
      nextChunk[chunk] = freeChunk;
      freeChunk = chunk;
    }
  }

  /** The first window that has an event, or {@code Long.MAX_VALUE}. */
  long nextWindow() {
    int here = (int) window & (WHEEL - 1);
    int bucket = filledBuckets.next(here);
    if (bucket == NONE) {
      bucket = filledBuckets.next(0);
    }
    return bucket == NONE
        ? far.firstWindow()
        : Math.min(far.firstWindow(), window + ((bucket - here) & (WHEEL - 1)));
  }

  /** Opens a window, which must not be later than {@link #nextWindow}. */
  void open(long next) {
    window = next;
    windowStartPs = next * windowPs;
    while (far.firstWindow() - next < PAGE) {
      addAll(far.takeFirst());
    }
    openUntilPs = windowStartPs + windowPs;
    cursor = 0;
    int last = newestOfBucket[(int) window & (WHEEL - 1)];
    while (last >= 0) {
      int first = last;
      // Sorting branches on what it reads, so it would wait for one line of memory after another.
      for (int chunks = 0; last >= 0 && chunks < CHUNKS_READ_AHEAD; chunks++) {
        readSum += prefetchChunk(last);
        last = lastBefore(last);
      }
      for (int end = first; end != last; end = lastBefore(end)) {
        for (int event = end & -CHUNK; event <= end; event++) {
          sortIn(event);
        }
      }
    }
  }

  /** The last event of the chunk that follows an event's in its bucket, or a negative number. */
  private int lastBefore(int event) {
    return nextChunk[event >> CHUNK_BITS] << CHUNK_BITS | (CHUNK - 1);
  }

  private int prefetchChunk(int last) {
    int read = 0;
    for (int event = last & -CHUNK; event <= last; event++) {
      read += firstOfNode[Event.node(target(event)) - firstNode];
    }
    return read + nextOfNode[last];
  }

  /** Reads an event, and returns any sum of it. */
  int prefetch(int event) {
    return (int) (timePs(event) + data(event)) + (messages[event] == messages ? 1 : 0);
  }

  private void addAll(FarEvents.Page page) {
    long[] of = page.words.elements();
    size -= page.messages.size();
    for (int i = 0, at = 0; i < page.messages.size(); i++, at += Event.WORDS) {
      add(of[at], of[at + 1], of[at + 2], of[at + 3], page.messages.get(i));
    }
  }

  private void sortIn(int event) {
    int node = Event.node(target(event)) - firstNode;
    int before = NONE;
    int after = firstOfNode[node];
    while (after != NONE && precedes(after, event)) {
      before = after;
      after = nextOfNode[after];
    }
    nextOfNode[event] = after;
    if (before == NONE) {
      firstOfNode[node] = event;
      busyNodes.set(node);
    } else {
      nextOfNode[before] = event;
    }
  }

  private boolean precedes(int one, int other) {
    return timePs(one) != timePs(other) ? timePs(one) < timePs(other) : order(one) < order(other);
  }

  /** The open window's next event, or {@link #NONE}. */
  int take() {
    int node = busyNodes.next(cursor);
    if (node == NONE) {
      return NONE;
    }
    cursor = node;
    int event = firstOfNode[node];
    if ((firstOfNode[node] = nextOfNode[event]) == NONE) {
      busyNodes.clear(node);
    }
    size--;
    return event;
  }

  /**
   * The first node from this one on that has an event in the open window, or {@link #NONE}. Nodes
   * count from the partition's first.
   */
  int busyNode(int from) {
    return busyNodes.next(from);
  }

  /** That node's next event. */
  int firstOf(int node) {
    return firstOfNode[node];
  }

  /** The event after this one at the same node, or {@link #NONE}. */
  int after(int event) {
    return nextOfNode[event];
  }

  boolean isActive(int node) {
    return busyNodes.has(node - firstNode);
  }

  /** Makes a node active. If it has no event, it must be held before the next is taken. */
  void markActive(int node) {
    busyNodes.set(node - firstNode);
  }

  /** Keeps a node's events back. */
  void hold(int node) {
    busyNodes.clear(node - firstNode);
  }

  /** Undoes the holding back of a node's events, and makes that node the next to be handled. */
  void release(int node) {
    int own = node - firstNode;
    cursor = own;
    if (firstOfNode[own] != NONE) {
      busyNodes.set(own);
    }
  }

  boolean hasEvents(int node) {
    return firstOfNode[node - firstNode] != NONE;
  }

  /** Ends the window, whose events have all been taken. */
  void close() {
    int bucket = (int) window & (WHEEL - 1);
    for (int chunk = newestOfBucket[bucket] >> CHUNK_BITS; chunk != NONE; ) {
      int next = nextChunk[chunk];
      Arrays.fill(messages, chunk << CHUNK_BITS, (chunk + 1) << CHUNK_BITS, null);
      nextChunk[chunk] = freeChunk;
      freeChunk = chunk;
      chunk = next;
    }
    newestOfBucket[bucket] = NONE;
    filledBuckets.clear(bucket);
    openUntilPs = windowStartPs;
  }

  long timePs(int event) {
    return words[event * Event.WORDS];
  }

  long order(int event) {
    return words[event * Event.WORDS + 1];
  }

  long target(int event) {
    return words[event * Event.WORDS + 2];
  }

  long data(int event) {
    return words[event * Event.WORDS + 3];
  }

  @Nullable Object message(int event) {
    return messages[event];
  }
}
