package org.fujizuka.actors;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.fujizuka.jobs.placement.MemoryBinding;

/**
 * What a launch's ranks hold in each of a node's memory groups. It is kept only where a rank is
 * bound, since the others take from any group, and so can fill the whole node.
 */
final class MemoryGroups {
  private record Tenant(MemoryBinding home, int[] firstChoice, long[] bytes) {}

  private final long groupBytes;
  private final long[] freeBytes;
  private final Map<Integer, Tenant> tenants = new HashMap<>();

  MemoryGroups(int groups, long nodeBytes) {
    groupBytes = nodeBytes / groups;
    freeBytes = new long[groups];
    Arrays.fill(freeBytes, groupBytes);
  }

  void settle(int rankIndex, MemoryBinding home) {
    tenants.put(
        rankIndex,
        new Tenant(home, home.firstChoice(freeBytes.length), new long[freeBytes.length]));
  }

  /** Returns how much a bound rank then lacks. */
  long hold(int rankIndex, long bytes) {
    Tenant tenant = tenants.get(rankIndex);
    if (tenant == null) {
      return 0;
    }
    int[] all = IntStream.range(0, freeBytes.length).toArray();
    long more = bytes - Arrays.stream(tenant.bytes).sum();
    if (more <= 0) {
      int[] others =
          Arrays.stream(all)
              .filter(at -> Arrays.binarySearch(tenant.firstChoice, at) < 0)
              .toArray();
      give(tenant, tenant.firstChoice, give(tenant, others, -more));
      return 0;
    }
    long lacking = take(tenant, tenant.firstChoice, more, tenant.home.spreads());
    if (tenant.home.isBound()) {
      return lacking;
    }
    take(tenant, all, lacking, false);
    return 0;
  }

  /** Returns what the groups had no room for. */
  private long take(Tenant tenant, int[] groups, long bytes, boolean spreads) {
    long left = bytes;
    for (long portion : new long[] {spreads ? bytes / groups.length : 0, bytes}) {
      for (int group : groups) {
        long taken = Math.min(Math.min(portion, left), freeBytes[group]);
        freeBytes[group] -= taken;
        tenant.bytes[group] += taken;
        left -= taken;
      }
    }
    return left;
  }

  /** Frees what was taken last. Returns what the rank did not have in these groups. */
  private long give(Tenant tenant, int[] groups, long bytes) {
    long left = bytes;
    for (long portion :
        new long[] {tenant.home.spreads() ? bytes / Math.max(1, groups.length) : 0, bytes}) {
      for (int at = groups.length - 1; at >= 0; at--) {
        long given = Math.min(Math.min(portion, left), tenant.bytes[groups[at]]);
        freeBytes[groups[at]] += given;
        tenant.bytes[groups[at]] -= given;
        left -= given;
      }
    }
    return left;
  }

  /** The groups that a bound rank may use, or none if it is free. */
  int[] bounds(int rankIndex) {
    Tenant tenant = tenants.get(rankIndex);
    return tenant != null && tenant.home.isBound() ? tenant.firstChoice : new int[0];
  }

  String policy(int rankIndex) {
    return requireNonNull(tenants.get(rankIndex)).home.policy();
  }

  long limitBytes(int[] groups) {
    return groups.length * groupBytes;
  }

  long heldBytes(int[] groups) {
    return limitBytes(groups) - Arrays.stream(groups).mapToLong(group -> freeBytes[group]).sum();
  }
}
