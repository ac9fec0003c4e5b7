package org.fujizuka.mpi.internal;

import java.util.Map;
import org.fujizuka.actors.RankContext;
import org.fujizuka.actors.RankProcess;
import org.fujizuka.config.Machine;
import org.fujizuka.config.Mca;
import org.fujizuka.mpi.internal.group.Geometry;
import org.fujizuka.mpi.internal.group.Members;
import org.fujizuka.mpi.internal.group.MembersTable;
import org.fujizuka.mpi.internal.transport.Fabric;

/** What all ranks of one launch share: the program, the machine and the library's settings. */
public record Library(
    Fabric fabric,
    Mca mca,
    Geometry geometry,
    MembersTable table,
    Members world,
    Selector selector,
    RankProgram program,
    Map<String, String> environment,
    RankOutput output) {
  public static Library of(
      Fabric fabric,
      Mca mca,
      RankProgram program,
      Map<String, String> environment,
      RankOutput output) {
    Geometry geometry = new Geometry(fabric.booking(), fabric.placement());
    MembersTable table = new MembersTable(geometry);
    return new Library(
        fabric,
        mca,
        geometry,
        table,
        table.strided(0, 1, fabric.placement().ranks()),
        new Selector(fabric.machine(), mca),
        program,
        environment,
        output);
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
