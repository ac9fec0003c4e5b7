package org.fujizuka.mpi.internal.library;

import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.fujizuka.actors.rank.RankContext;
import org.fujizuka.actors.rank.RankProcess;
import org.fujizuka.config.Machine;
import org.fujizuka.config.mca.Mca;
import org.fujizuka.mpi.internal.collective.call.CollectiveRunner;
import org.fujizuka.mpi.internal.endpoint.TransportConfig;
import org.fujizuka.mpi.internal.group.Geometry;
import org.fujizuka.mpi.internal.group.Members;
import org.fujizuka.mpi.internal.group.MembersTable;
import org.fujizuka.mpi.internal.javarank.RankStream;
import org.fujizuka.mpi.internal.process.AppContext;
import org.fujizuka.mpi.internal.process.MpiProcess;
import org.fujizuka.mpi.internal.process.NativeProcesses;
import org.fujizuka.mpi.internal.process.RankOutput;
import org.fujizuka.mpi.internal.process.RankProgram;
import org.fujizuka.protocol.run.WorldForm;

/** What all ranks of one launch share: the programs, the machine and the library's settings. */
public record Library(
    TransportConfig config,
    Mca mca,
    Geometry geometry,
    MembersTable table,
    CollectiveRunner selector,
    NavigableMap<Integer, AppContext> applications,
    List<String> prefixes,
    RankOutput output,
    NativeProcesses nativeProcesses) {

  public static Library of(
      TransportConfig fabric, Mca mca, List<String> prefixes, RankOutput output) {
    Geometry geometry = new Geometry(fabric.booking(), fabric.placement());
    return new Library(
        fabric,
        mca,
        geometry,
        new MembersTable(geometry),
        new CollectiveRunner(fabric.machine(), mca),
        new TreeMap<>(),
        prefixes,
        output,
        new NativeProcesses());
  }

  /**
   * Says what a cohort's ranks run, while the machine stands still. There is a program for each
   * application.
   */
  public void addPrograms(int firstRank, WorldForm cohort, List<RankProgram> programs) {
    Members world = table.strided(firstRank, 1, cohort.nodes().length);
    for (int application = 0, rank = firstRank; application < programs.size(); application++) {
      applications.put(
          rank,
          new AppContext(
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

  public Machine machine() {
    return config.machine();
  }

  public void printError(int rank, byte[] bytes) {
    output.write(rank, true, bytes, 0, bytes.length);
  }
}
