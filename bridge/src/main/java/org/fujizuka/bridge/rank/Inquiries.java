package org.fujizuka.bridge.rank;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.fujizuka.bridge.process.Mailbox;
import org.fujizuka.bridge.process.ProcessEnded;
import org.fujizuka.bridge.process.ProfileText;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.protocol.mpi.CallSite;
import org.fujizuka.protocol.profile.Profile;

/**
 * Asks a rank's process about itself while it waits in a call. That takes no virtual time, so it
 * can be done outside the rank's fiber.
 */
final class Inquiries {
  /** The size of the buffer in {@code profile.c}. */
  private static final int MOST_PROFILE_BYTES = 4 << 20;

  private final NativeRank rank;
  private final Mailbox mailbox;
  private final RankPlaces places;
  private final Long2ObjectMap<CallSite> sites = new Long2ObjectOpenHashMap<>();
  private boolean underWay;
  private boolean profileReported;

  Inquiries(NativeRank rank, Mailbox mailbox, RankPlaces places) {
    this.rank = rank;
    this.mailbox = mailbox;
    this.places = places;
  }

  boolean isUnderWay() {
    return underWay;
  }

  /**
   * The source line that the process is at, or empty. {@code locate} calls its function for that.
   */
  String place(long callSite, ToLongFunction<long[]> locate) {
    return ask(() -> places.find(callSite, rank.clock.isInCountedWork(), rank.memory, locate), "");
  }

  /** The site of a return address. The process is asked once for each. */
  CallSite site(String call, long address, ToLongFunction<long[]> locate) {
    CallSite site = sites.get(address);
    if (site == null) {
      site = ask(() -> RankPlaces.site(call, address, rank.memory, locate), CallSite.unknown(call));
      if (site.isKnown()) {
        sites.put(address, site);
      }
    }
    return site.call().equals(call) ? site : new CallSite(call, site.file(), site.position());
  }

  /** The process looks for its executable's innermost frame. */
  CallSite siteInProgram(String call, ToLongFunction<long[]> locate) {
    return new CallSite(call, "", ask(() -> locate.applyAsLong(new long[] {0, 1}), 0L));
  }

  /** Adds the process's profile to the launch's result, once. */
  void reportProfile(long takeProfile) {
    if (!profileReported) {
      profileReported = true;
      rank.services.addProfile(ask(() -> profileAt(rank.upcall(takeProfile)), Profile.NONE));
    }
  }

  /** Shows what the other threads would do, which wait for their turns while one is in a call. */
  void letOthersGoOn(long function) {
    var _ = ask(() -> rank.upcall(function), 0L);
  }

  private Profile profileAt(long address) {
    long bytes = address == 0 ? 0 : rank.memory.bytes(address, Long.BYTES).getLong();
    return bytes <= 0 || bytes > MOST_PROFILE_BYTES
        ? Profile.NONE
        : ProfileText.parse(
            rank.memory.bytes(address + Long.BYTES, (int) bytes).array(), rank.services.rank());
  }

  private <T> T ask(Supplier<T> question, T otherwise) {
    underWay = true;
    try {
      return mailbox.isClosed() || !mailbox.isOurTurn() ? otherwise : question.get();
    } catch (ProcessEnded | MpiException gone) {
      return otherwise;
    } finally {
      underWay = false;
    }
  }
}
