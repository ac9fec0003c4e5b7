package org.fujizuka.mpi.internal;

import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.fujizuka.actors.rank.RankContext;
import org.fujizuka.actors.rank.RankProcess;
import org.fujizuka.config.Machine;
import org.fujizuka.config.mca.Mca;
import org.fujizuka.mpi.internal.group.Geometry;
import org.fujizuka.mpi.internal.group.Members;
import org.fujizuka.mpi.internal.group.MembersTable;
import org.fujizuka.mpi.internal.transport.Fabric;
import org.fujizuka.protocol.run.WorldForm;

/** What all ranks of one launch share: the programs, the machine and the library's settings. */
public record Library(
    Fabric fabric,
    Mca mca,
    Geometry geometry,
    MembersTable table,
    Selector selector,
    NavigableMap<Integer, Role> roles,
    List<String> prefixes,
    RankOutput output,
    Guests guests) {

  public static Library of(Fabric fabric, Mca mca, List<String> prefixes, RankOutput output) {
    Geometry geometry = new Geometry(fabric.booking(), fabric.placement());
    return new Library(
        fabric,
        mca,
        geometry,
        new MembersTable(geometry),
        new Selector(fabric.machine(), mca),
        new TreeMap<>(),
        prefixes,
        output,
        new Guests());
  }

  /**
   * Says what a cohort's ranks run, while the machine stands still. There is a program for each
   * application.
   */
  public void cast(int firstRank, WorldForm cohort, List<RankProgram> programs) {
    Members world = table.strided(firstRank, 1, cohort.nodes().length);
    for (int application = 0, rank = firstRank; application < programs.size(); application++) {
      roles.put(
          rank,
          new Role(
              programs.get(application), cohort.applications().get(application), cohort, world));
      rank += cohort.applications().get(application).ranks();
    }
  }

  /** Fails with the remedy unless this JVM can run ranks, and gives them their own output. */
  public static void prepareJvm() {
    if (!Object.class.getModule().isExported("jdk.internal.vm", Library.class.getModule())) {
      throw new IllegalStateException(
          "Fujizuka needs the JVM option --add-exports=java.base/jdk.internal.vm=ALL-UNNAMED."
              + " './fujizuka java' sets it.");
    }
    RankStream.install();
  }

  public RankProcess process(RankContext context) {
    return new MpiProcess(this, context);
  }

  Machine machine() {
    return fabric.machine();
  }

  void printError(int rank, byte[] bytes) {
    output.write(rank, true, bytes, 0, bytes.length);
  }
}
