package org.fujizuka.cli.shell;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.fujizuka.cluster.internal.Interrupts;
import org.fujizuka.config.BadInput;
import org.fujizuka.jobs.FileFaults;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.JobEnvironment;
import org.fujizuka.jobs.JobFiles;
import org.fujizuka.jobs.JobScript;
import org.fujizuka.jobs.Scratch;

/**
 * The script's shell and all that it starts. It leads a session of its own, by which even processes
 * that have lost their parents are found.
 */
public final class Shell {
  /** The launcher needs a UTF-8 locale for the JVM, and keeps the user's own setting here. */
  private static final String USERS_LOCALE = "FUJIZUKA_USER_LC_ALL";

  private static final int KILL_ROUNDS = 500;
  private static final Duration SETTLE = Duration.ofSeconds(1);

  private final Process process;
  private final Path errors;

  private Shell(Process process, Path errors) {
    this.process = process;
    this.errors = errors;
    Scratch.watchSession(process.pid());
  }

  /** What tells a live process from a later one with its ID. */
  public static Optional<String> startOf(long pid) {
    return HostProcess.startOf(pid);
  }

  /** Fugaku's {@code sh} is bash, which this host's may not be. */
  public static Optional<List<String>> asOnFugaku(String command) {
    return Optional.of(List.of("bash", "--posix"))
        .filter(_ -> command.matches("((/usr)?/bin/)?sh"));
  }

  public static void requireInstalled(JobScript script) {
    String name = script.shell().getFirst();
    if (name.contains("/") && !(new File(name).isFile() && new File(name).canExecute())) {
      throw new BadInput(
          1,
          "the script's shell "
              + name
              + " is not on this host. Install it, or name another on the first line.");
    }
  }

  public static Shell start(
      Job job, List<String> shell, Path path, JobFiles files, StandIns standIns, SitePaths paths) {
    try {
      List<String> command = new ArrayList<>(List.of("setsid"));
      command.addAll(asOnFugaku(shell.getFirst()).orElse(shell.subList(0, 1)));
      command.addAll(shell.subList(1, shell.size()));
      command.add(path.toString());
      ProcessBuilder builder =
          new ProcessBuilder(command)
              .directory(files.directory().toFile())
              .redirectInput(new File("/dev/null"))
              .redirectOutput(ProcessBuilder.Redirect.appendTo(files.out().toFile()))
              .redirectError(ProcessBuilder.Redirect.appendTo(files.err().toFile()));
      Map<String, String> environment = builder.environment();
      restoreLocale(environment);
      // Such functions of the user's would hide the stand-ins.
      environment
          .keySet()
          .removeIf(name -> name.matches("BASH_FUNC_(module|spack)%%|FUJIZUKA_(RANK|STAND_IN)"));
      String host = Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
      JobEnvironment.apply(job, files, environment, host);
      if (job.isInteractive()) {
        builder.inheritIO();
      }
      environment.putAll(paths.variables());
      Optional.ofNullable(environment.get("FUJIZUKA_LAUNCHER"))
          .ifPresent(
              launcher ->
                  environment.merge(
                      "PATH",
                      Path.of(launcher).resolveSibling("bin").toString(),
                      (users, bin) -> bin + File.pathSeparator + users));
      environment.merge(
          "PATH", standIns.bin().toString(), (users, bin) -> bin + File.pathSeparator + users);
      environment.merge(
          "LD_PRELOAD", standIns.nodeLibrary().toString(), (users, ours) -> users + " " + ours);
      environment.merge(
          "ASAN_OPTIONS", "verify_asan_link_order=0", (users, ours) -> ours + ":" + users);
      if (shell.getLast().matches("--login|-[a-z]*l[a-z]*")) {
        environment.put("BASH_ENV", standIns.restorePath().toString());
      }
      return new Shell(builder.start(), files.err());
    } catch (IOException e) {
      throw new BadInput(
          "the script could not be started: "
              + FileFaults.reason(e)
              + ". Job scripts need Linux, with bash and setsid.");
    }
  }

  private static void restoreLocale(Map<String, String> environment) {
    String users = environment.remove(USERS_LOCALE);
    if (users != null) {
      environment.compute("LC_ALL", (_, _) -> users.isEmpty() ? null : users);
    }
  }

  public boolean awaitExit(Duration patience) {
    try {
      return process.waitFor(patience);
    } catch (InterruptedException e) {
      throw Interrupts.cancellation();
    }
  }

  /**
   * After the shell's end, gives what it has just started or signalled a moment to come to rest.
   */
  public void settle() {
    for (long end = System.nanoTime() + SETTLE.toNanos();
        !isResting() && end - System.nanoTime() > 0; ) {
      LockSupport.parkNanos(1_000_000);
    }
  }

  public int exitStatus() {
    return process.exitValue();
  }

  /** Whether no process can go on by itself: all rest, and none has run between two looks. */
  public boolean isBlocked() {
    return isResting() && HostProcess.read(process.pid()).isPresent();
  }

  private boolean isResting() {
    List<Optional<String>> before = restingStates();
    return before.stream().allMatch(Optional::isPresent) && before.equals(restingStates());
  }

  private List<Optional<String>> restingStates() {
    return members().stream().map(HostProcess::restingState).toList();
  }

  /** The session's processes, and their descendants that have left it. */
  private List<HostProcess> members() {
    List<HostProcess> all = HostProcess.all();
    Map<Long, List<HostProcess>> outsiders =
        all.stream()
            .filter(each -> !inSession(each))
            .collect(Collectors.groupingBy(HostProcess::parent));
    List<HostProcess> members = new ArrayList<>(all.stream().filter(this::inSession).toList());
    for (int i = 0; i < members.size(); i++) {
      members.addAll(outsiders.getOrDefault(members.get(i).pid(), List.of()));
    }
    return members;
  }

  private boolean inSession(HostProcess other) {
    return other.session() == process.pid() || (other.pid() == process.pid() && process.isAlive());
  }

  /** Ends every process, and looks again in case one forked meanwhile. */
  public void kill() {
    List<HostProcess> left = members();
    for (int round = 0; round < KILL_ROUNDS && !left.isEmpty(); round++) {
      left.forEach(
          member -> ProcessHandle.of(member.pid()).ifPresent(ProcessHandle::destroyForcibly));
      LockSupport.parkNanos(1_000_000);
      left = members();
    }
    Scratch.forgetSession(process.pid());
  }

  /** Adds the reason for a kill to the job's error file. */
  public void appendToErrors(String message) {
    try {
      Files.writeString(
          errors, message + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    } catch (IOException e) {
      System.err.println("fujizuka: " + FileFaults.cannotWrite(errors, e).getMessage());
    }
  }
}
