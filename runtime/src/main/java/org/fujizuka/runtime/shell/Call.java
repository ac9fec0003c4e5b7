package org.fujizuka.runtime.shell;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.fujizuka.bridge.process.HostProcess;
import org.fujizuka.config.input.ByteText;
import org.fujizuka.jobs.files.JobFiles;
import org.fujizuka.jobs.script.Wrappers;

/** One run of a stand-in command, which waits for its answer. */
public record Call(
    long pid,
    String command,
    Path directory,
    List<String> arguments,
    Map<String, String> environment) {
  /** Calls made at one instant are taken in the order of their text. */
  static final Comparator<Call> BY_TEXT =
      Comparator.comparing(
          (Call call) ->
              call.command()
                  + " "
                  + call.arguments()
                  + " "
                  + call.directory()
                  + " "
                  + call.environment().getOrDefault("PMIX_RANK", "")
                  + " "
                  + call.environment());

  /** Reads what {@code stand-in.sh} wrote. */
  static Call parse(long pid, String request) {
    List<String> fields = List.of(request.split("\0", -1));
    int firstVariable = 3 + Integer.parseInt(fields.get(2));
    Map<String, String> environment = new TreeMap<>();
    for (String variable : fields.subList(firstVariable, fields.size() - 1)) {
      String[] parts = variable.split("=", 2);
      environment.put(parts[0], parts[1]);
    }
    return new Call(
        pid,
        fields.get(0),
        ByteText.path(fields.get(1)),
        fields.subList(3, firstVariable),
        environment);
  }

  /** What a stand-in is for. */
  public enum Kind {
    MPIEXEC,
    TRANSFER,
    /** A command of the site that has no effect here. */
    SITE,
    /** The ranks of an {@code mpiexec} that were plain commands have ended. */
    RANKS_ENDED,
    /** One such rank starts an MPI program. */
    PROGRAM
  }

  public Kind kind() {
    return StandIns.KINDS.getOrDefault(command, Kind.PROGRAM);
  }

  public boolean isMpiexec() {
    return kind() == Kind.MPIEXEC || kind() == Kind.RANKS_ENDED;
  }

  /** The command as its user knows it. */
  public String title() {
    return kind() == Kind.RANKS_ENDED
        ? "mpiexec"
        : command.equals(StandIns.NATIVE) ? Wrappers.baseName(arguments.getFirst()) : command;
  }

  /** Whether its process still exists. The script may have killed it. */
  public boolean isAlive() {
    return HostProcess.read(pid).isPresent();
  }

  /** One of its standard streams, by number. */
  public Path stream(int number) {
    return Path.of("/proc/" + pid + "/fd/" + number);
  }

  /** A key that identifies the file behind its standard input, if that is a regular file. */
  public Optional<Object> inputKey() {
    try {
      return Optional.of(Files.readAttributes(stream(0), BasicFileAttributes.class))
          .filter(BasicFileAttributes::isRegularFile)
          .map(BasicFileAttributes::fileKey);
    } catch (IOException closed) {
      return Optional.empty();
    }
  }

  /** Whether its output and its errors go to one place. */
  public boolean joinsStreams() {
    return JobFiles.isSame(stream(1), stream(2));
  }
}
