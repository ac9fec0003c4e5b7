package org.fujizuka.tools.report.otf2;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.files.JobFiles;
import org.fujizuka.jobs.files.Scratch;
import org.fujizuka.jobs.input.FileErrors;
import org.fujizuka.protocol.recording.Recording;
import org.fujizuka.protocol.recording.TraceEvent;
import org.fujizuka.runtime.output.BadUsage;
import org.fujizuka.runtime.result.LaunchProfile;

/** Writes the directory of {@code --otf2}, with an archive in OTF2 3.0 for each launch. */
public final class Archives {
  private static final String CREATOR = "Fujizuka";
  private static final String ANCHOR = ".otf2";

  /** After its name, an anchor has the versions of its own form, of the trace's, and of OTF2. */
  private static final byte[] VERSIONS = {'O', 'T', 'F', '2', 0, 3, 2, 3, 0, 2};

  /** Plain files, with no compression. */
  private static final byte[] STORAGE = {1, 1};

  private static final int MOST_ANCHOR_BYTES = 64 << 10;

  /** A launch under its archive's name. */
  public record Named(String name, LaunchProfile launch, Job job) {}

  private Archives() {}

  /** Throws {@link BadUsage} unless the directory is new, empty or an earlier one of these. */
  public static void check(Path directory) {
    Path parent = whole(directory).getParent();
    if (directory.toString().startsWith("-")
        || JobFiles.isSame(directory, Path.of("."))
        || parent == null
        || !Files.isDirectory(parent)
        || !Files.isWritable(parent)) {
      throw new BadUsage("Cannot write " + directory + ": name a new directory in one that exists");
    } else if (Files.exists(whole(directory), LinkOption.NOFOLLOW_LINKS)
        && !hasOnlyArchives(whole(directory))) {
      throw new BadUsage(
          directory
              + " is not a directory of Fujizuka's OTF2 archives alone, and would be lost. Name"
              + " another, or remove it");
    }
  }

  private static Path whole(Path directory) {
    return directory.toAbsolutePath().normalize();
  }

  private static boolean hasOnlyArchives(Path directory) {
    if (!Files.isDirectory(directory, LinkOption.NOFOLLOW_LINKS)) {
      return false;
    }
    try (Stream<Path> all = Files.walk(directory)) {
      for (Path each : all.skip(1).toList()) {
        String inside = directory.relativize(each).toString();
        Path anchor =
            directory.resolve(
                inside.replaceFirst("(\\.otf2|\\.def|/\\d+\\.(evt|def))?\\z", ANCHOR));
        if (!Files.isRegularFile(anchor)
            || Files.size(anchor) > MOST_ANCHOR_BYTES
            || !Files.readString(anchor, StandardCharsets.ISO_8859_1)
                .contains("\0" + CREATOR + "\0")) {
          return false;
        }
      }
      return true;
    } catch (IOException e) {
      throw FileErrors.cannotWrite(directory, e);
    }
  }

  /** What a launch's archive lacks. */
  public static Stream<String> gapsOf(LaunchProfile launch) {
    int traced = launch.events().size();
    int ranks = launch.placement().ranks();
    Stream.Builder<String> gaps = Stream.builder();
    if (traced > 0 && traced < ranks) {
      gaps.add(
          "the archive has "
              + traced
              + " of "
              + ranks
              + " ranks, and only the messages among those.");
    }
    if (launch.events().values().stream()
        .anyMatch(events -> events.size() >= Recording.MOST_EVENTS / traced)) {
      gaps.add(
          "the archive ends early, after "
              + Recording.MOST_EVENTS / traced
              + " events of a rank. Trace fewer ranks, or run fewer steps.");
    }
    return gaps.build();
  }

  /** Returns the anchor files, which are what other tools open. */
  public static List<Path> write(Path directory, List<Named> launches) {
    check(directory);
    Path draft = Scratch.watch(whole(directory).resolveSibling(".fujizuka-" + UUID.randomUUID()));
    try {
      Files.createDirectory(draft);
      for (Named each : launches) {
        write(draft, each);
      }
      Scratch.remove(whole(directory));
      Files.move(draft, whole(directory));
    } catch (IOException e) {
      throw FileErrors.cannotWrite(directory, e);
    } finally {
      Scratch.remove(draft);
    }
    return launches.stream().map(each -> directory.resolve(each.name() + ANCHOR)).toList();
  }

  private static void write(Path directory, Named archive) throws IOException {
    LaunchProfile launch = archive.launch();
    Path locations = Files.createDirectory(directory.resolve(archive.name()));
    Definitions definitions = new Definitions(archive.job().machine().title(), launch.lengthPs());
    Matching matching = new Matching(launch.events());
    for (Map.Entry<Integer, List<TraceEvent>> rank : launch.events().entrySet()) {
      int location = matching.locationOf(rank.getKey());
      RankTrace trace = new RankTrace(launch, definitions, matching);
      trace.add(rank.getValue());
      trace.file.writeTo(locations.resolve(location + ".evt"));
      new Chunks().writeTo(locations.resolve(location + ".def"));
      definitions.addRank(
          location,
          rank.getKey(),
          archive.job().nodeId(launch.placement().node(rank.getKey())),
          trace.file.records());
    }
    matching.define(definitions);
    definitions.file.writeTo(directory.resolve(archive.name() + ".def"));
    Files.write(
        directory.resolve(archive.name() + ANCHOR), anchor(archive, definitions.file.records()));
  }

  private static byte[] anchor(Named archive, long definitions) {
    LaunchProfile launch = archive.launch();
    byte[] texts =
        String.join("\0", archive.job().machine().name(), CREATOR, "launch " + launch.number(), "")
            .getBytes(StandardCharsets.UTF_8);
    ByteBuffer anchor = ByteBuffer.allocate(texts.length + 128).order(ByteOrder.LITTLE_ENDIAN);
    anchor.put(Chunks.START).put(VERSIONS).putLong(Chunks.BYTES).putLong(Chunks.BYTES).put(STORAGE);
    anchor.putLong(launch.events().size()).putLong(definitions).put(texts);
    // It has no properties. Its ID follows, and then no snapshots and no thumbnails.
    anchor.putInt(0).putLong(launch.lengthPs()).putInt(0).putInt(0).put(Chunks.END).put((byte) 0);
    return Arrays.copyOf(anchor.array(), anchor.position());
  }
}
