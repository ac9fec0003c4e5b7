package org.fujizuka.mpi.internal.acp;

import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.Arrays;
import java.util.List;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.acp.AcpCollective;
import org.fujizuka.mpi.acp.CopyList;
import org.fujizuka.mpi.internal.group.Ids;
import org.fujizuka.mpi.internal.group.Members;
import org.fujizuka.protocol.mpi.AcpMessage;
import org.jspecify.annotations.Nullable;

/**
 * A process's persistent collectives. Each has an ID that all its creators compute alike, with no
 * message.
 */
final class AcpCollectives {
  private final AcpSession session;
  private final Long2IntMap created = new Long2IntOpenHashMap(1);
  private final Long2ObjectMap<Membership> memberships = new Long2ObjectOpenHashMap<>(1);
  private @Nullable Long2ObjectMap<Master> masters;

  AcpCollectives(AcpSession session) {
    this.session = session;
  }

  AcpCollective create(CopyList list, Members group, int masterProcess, Buffer[] buffers) {
    int member = group.rankOf(session.process());
    boolean leads = masterProcess == session.process();
    if (group.size() == 0 || (member == Members.ABSENT && !leads)) {
      throw new MpiException(
          "Acp.create: this rank is neither a member nor the master of a group with members. Only"
              + " those call it");
    }
    long kind = Ids.of(group.id(), masterProcess);
    long id = Ids.of(kind, created.mergeInt(kind, 1, Integer::sum));
    long[] keys = Arrays.stream(buffers).mapToLong(buffer -> session.register(buffer, 0)).toArray();
    if (leads) {
      master(id).create(group, list.copies(group.size()));
    }
    Membership membership =
        new Membership(
            session, id, masterProcess, leads ? master(id) : null, member != Members.ABSENT, keys);
    memberships.put(id, membership);
    if (member != Members.ABSENT) {
      session.onThread(
          () ->
              session.send(
                  masterProcess,
                  (long) keys.length * session.costs().addressBytes(),
                  new AcpMessage.Enrol(id, member, keys)));
    }
    return membership;
  }

  Master master(long id) {
    masters = masters == null ? new Long2ObjectOpenHashMap<>(1) : masters;
    return masters.computeIfAbsent(id, _ -> new Master(session, id));
  }

  void onFlag(long id, long atPs) {
    memberships.get(id).onFlag(atPs);
  }

  void forget(long id) {
    memberships.remove(id);
  }

  /** Waits for the rounds that are under way. */
  void awaitRounds(String call) {
    List.copyOf(memberships.values()).forEach(each -> each.awaitRound(call));
  }

  void drop() {
    memberships.values().forEach(Membership::drop);
  }
}
