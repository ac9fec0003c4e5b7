package org.fujizuka.mpi.internal.acp;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.List;
import java.util.stream.IntStream;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.acp.CopyList;
import org.fujizuka.mpi.internal.group.Members;
import org.fujizuka.protocol.mpi.AcpMessage;
import org.jspecify.annotations.Nullable;

/**
 * The master's state of one collective. Members may enrol and be ready before the master has
 * created it.
 */
final class Master {
  private final AcpSession session;
  private final long id;
  private final Int2ObjectMap<long[]> buffers = new Int2ObjectOpenHashMap<>();
  private @Nullable Members members;
  private List<CopyList.Copy> copies = List.of();
  private long bytes;
  private int ready;
  private boolean started;
  private boolean freed;

  Master(AcpSession session, long id) {
    this.session = session;
    this.id = id;
  }

  void create(Members group, List<CopyList.Copy> list) {
    members = group;
    copies = list;
    hold((long) list.size() * session.costs().instructionBytes());
  }

  void onEnrol(AcpMessage.Enrol enrol) {
    if (freed) {
      return;
    }
    buffers.put(enrol.member(), enrol.buffers());
    hold((long) enrol.buffers().length * session.costs().addressBytes());
    issueIfDue();
  }

  void onReady() {
    ready++;
    issueIfDue();
  }

  void start() {
    started = true;
    issueIfDue();
  }

  /** Frees the lists. The object stays, so that it can ignore members that enrol late. */
  void free() {
    hold(-bytes);
    freed = true;
    buffers.clear();
    copies = List.of();
  }

  private void hold(long more) {
    bytes += more;
    session.holdAsMaster(more);
  }

  private void issueIfDue() {
    Members group = members;
    if (!started || group == null || ready < group.size() || buffers.size() < group.size()) {
      return;
    }
    started = false;
    ready = 0;
    CommandQueue queue = session.queue();
    long first = queue.issued() + 1;
    queue.whenComplete(
        queue.add(copies.size(), handle -> command(group, (int) (handle - first), first)),
        () -> flag(group));
  }

  private Command command(Members group, int index, long first) {
    CopyList.Copy copy = copies.get(index);
    if (copy.after() < CopyList.NONE || copy.after() >= index || copy.bytes() < 0) {
      throw new MpiException(
          "copy "
              + index
              + " of an ACP collective has "
              + copy.bytes()
              + " bytes and waits for copy "
              + copy.after()
              + ". Give 0 bytes or more, and an earlier copy or NONE");
    }
    long to = ga(copy.to(), index);
    long from = ga(copy.from(), index);
    return new Command(
        group.world(copy.to().member()),
        to,
        group.world(copy.from().member()),
        from,
        copy.bytes(),
        copy.after() == CopyList.NONE ? 0 : first + copy.after(),
        null);
  }

  private long ga(CopyList.Place place, int index) {
    long[] own = buffers.get(place.member());
    if (own == null
        || place.buffer() < 0
        || place.buffer() >= own.length
        || Regions.offset(place.offset()) != place.offset()) {
      throw new MpiException(
          "copy "
              + index
              + " of an ACP collective names offset "
              + place.offset()
              + " of buffer "
              + place.buffer()
              + " of member "
              + place.member()
              + ", and there is none. Name a rank of the group, and a buffer that it gave to"
              + " create");
    }
    return own[place.buffer()] + place.offset();
  }

  /**
   * Tells the members that the round is complete. The master comes last, so that it cannot end
   * before it has told the others.
   */
  private void flag(Members group) {
    int self = session.process();
    AcpMessage flag = new AcpMessage.Flag(id);
    IntStream.concat(group.stream().filter(process -> process != self), IntStream.of(self))
        .forEach(process -> session.send(process, Long.BYTES, flag));
  }
}
