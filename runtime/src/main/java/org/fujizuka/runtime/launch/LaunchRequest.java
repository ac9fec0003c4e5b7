package org.fujizuka.runtime.launch;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.fujizuka.config.mca.Mca;
import org.fujizuka.jobs.placement.ProcessSlots;
import org.fujizuka.mpi.internal.process.RankOutput;

/**
 * What one {@code mpiexec} asks for.
 *
 * @param loader finds the program of a command that a rank spawns
 */
public record LaunchRequest(
    Path directory,
    World world,
    Mca mca,
    List<String> prefixes,
    RankOutput output,
    Function<List<String>, Executable> loader) {
  /** For an errand, which has no rank to print. */
  private static final class Silence implements RankOutput {
    @Override
    public void write(int rank, boolean error, byte[] bytes, int offset, int length) {}

    @Override
    public void discard() {}
  }

  /** For the storage actors of some nodes. */
  public static LaunchRequest transfer(int[] nodes, Mca mca) {
    return new LaunchRequest(
        Path.of("/"),
        new World(
            ProcessSlots.on(nodes),
            List.of(new World.Application(nodes.length, Executable.NONE, Map.of(), new byte[0])),
            null),
        mca,
        List.of(),
        new Silence(),
        _ -> Executable.NONE);
  }

  /** The node of each process that runs a file. */
  public Map<Path, IntArrayList> nodesByFile() {
    Map<Path, IntArrayList> byFile = new LinkedHashMap<>();
    int rank = 0;
    for (World.Application part : world.applications()) {
      IntArrayList nodes = new IntArrayList(world.seats().nodes(), rank, part.ranks());
      part.executable()
          .file()
          .ifPresent(file -> byFile.computeIfAbsent(file, _ -> new IntArrayList()).addAll(nodes));
      rank += part.ranks();
    }
    return byFile;
  }
}
