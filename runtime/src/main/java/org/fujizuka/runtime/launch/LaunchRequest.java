package org.fujizuka.runtime.launch;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.fujizuka.config.mca.Mca;
import org.fujizuka.jobs.placement.ProcessSlots;
import org.fujizuka.mpi.internal.process.RankOutput;
import org.fujizuka.protocol.mpi.SpawnRequest;

/**
 * What one {@code mpiexec} asks for.
 *
 * @param prefixes what stands before each line of output
 * @param loader finds the program of a command that a rank spawns
 */
public record LaunchRequest(
    Path directory,
    World world,
    Mca mca,
    List<String> prefixes,
    RankOutput output,
    Function<SpawnRequest.Command, Executable> loader,
    Source source) {
  /**
   * Who asks for a launch.
   *
   * @param line the script's, or 0 if it is not known
   * @param isTrial whether it repeats an earlier launch, and so must change no real file
   */
  public record Source(String command, int line, boolean isTrial) {
    public static Source named(String command) {
      return new Source(command, 0, false);
    }
  }

  /** The output of a transfer launch, which has no ranks. */
  private static final class NoOutput implements RankOutput {
    @Override
    public void write(int rank, boolean error, byte[] bytes, int offset, int length) {}

    @Override
    public void discard() {}
  }

  /** A transfer launch: it starts no ranks, and only the storage actors of some nodes work. */
  public static LaunchRequest transfer(int[] nodes, Mca mca) {
    return new LaunchRequest(
        Path.of("/"),
        new World(
            ProcessSlots.on(nodes),
            List.of(new World.Application(nodes.length, Executable.NONE, Map.of(), new byte[0]))),
        mca,
        List.of(),
        new NoOutput(),
        _ -> Executable.NONE,
        Source.named(""));
  }

  /** The same launch with other programs. */
  public LaunchRequest running(UnaryOperator<Executable> change) {
    List<World.Application> parts =
        world.applications().stream()
            .map(
                part ->
                    new World.Application(
                        part.ranks(),
                        change.apply(part.executable()),
                        part.environment(),
                        part.input()))
            .toList();
    return new LaunchRequest(
        directory,
        new World(world.slots(), parts, world.origin(), world.usesPorts()),
        mca,
        prefixes,
        output,
        loader,
        source);
  }

  /** For each program file, the node of every process that runs it. */
  public Map<Path, IntArrayList> nodesByFile() {
    Map<Path, IntArrayList> byFile = new LinkedHashMap<>();
    int rank = 0;
    for (World.Application application : world.applications()) {
      IntArrayList nodes = new IntArrayList(world.slots().nodes(), rank, application.ranks());
      application
          .executable()
          .file()
          .ifPresent(file -> byFile.computeIfAbsent(file, _ -> new IntArrayList()).addAll(nodes));
      rank += application.ranks();
    }
    return byFile;
  }
}
