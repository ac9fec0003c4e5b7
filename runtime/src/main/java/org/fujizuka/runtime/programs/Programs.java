package org.fujizuka.runtime.programs;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.config.input.ByteText;
import org.fujizuka.jobs.files.JobFiles;
import org.fujizuka.jobs.input.FileErrors;
import org.fujizuka.jobs.input.Findings;
import org.fujizuka.mpi.internal.process.RankProgram;
import org.fujizuka.replay.files.ReplayFiles;
import org.fujizuka.runtime.launch.Executable;
import org.fujizuka.runtime.launch.MainMethod;
import org.fujizuka.workloads.Builtins;

/** Turns the command after {@code mpiexec}'s options into something that ranks can run. */
public final class Programs {
  public static final String BUILTIN = "builtin:";
  private static final String REPLAY = BUILTIN + Builtins.REPLAY;

  private final Path jobDirectory;
  private final Path scratch;
  private final Findings findings;
  private int compiled;

  /** The classes that have been loaded for the present call, by directory, class path and name. */
  private final Map<List<Object>, Function<List<String>, Executable>> loaded = new HashMap<>();

  /** The same for the files to replay, by directory and arguments. */
  private final Map<List<Object>, Executable> replays = new HashMap<>();

  public Programs(Path jobDirectory, Path scratch, Findings findings) {
    this.jobDirectory = jobDirectory;
    this.scratch = scratch;
    this.findings = findings;
  }

  /** Whether a command's first word names something that runs inside the emulator. */
  public static boolean isRank(String program) {
    return program.startsWith(BUILTIN) || program.matches("(?s)(.*[./])?java");
  }

  /** How many words name a program and its files, of a command for which {@link #isRank} holds. */
  public static int ownWords(List<String> command) {
    if (command.getFirst().startsWith(BUILTIN)) {
      return command.getFirst().equalsIgnoreCase(REPLAY) ? 2 : 1;
    }
    int at = command.getFirst().endsWith(".java") ? 0 : 1;
    while (at < command.size() && command.get(at).startsWith("-")) {
      at += command.get(at).matches("-cp|-classpath|--class-path") ? 2 : 1;
    }
    return at + 1;
  }

  /** Forgets the loaded classes, since the script may have rebuilt a program. */
  public void forget() {
    loaded.clear();
    replays.clear();
  }

  /** Loads the program of a command for which {@link #isRank} holds. */
  public Executable load(List<String> command, Path directory, Map<String, String> environment) {
    String program = command.getFirst();
    List<String> rest = command.subList(1, command.size());
    String classPath = environment.getOrDefault("CLASSPATH", ".");
    if (program.equalsIgnoreCase(REPLAY)) {
      return replays.computeIfAbsent(
          List.of(directory, rest), _ -> replay(rest, directory, findings::warn));
    } else if (program.startsWith(BUILTIN)) {
      return Executable.builtin(program.substring(BUILTIN.length()), rest);
    } else if (program.endsWith(".java")) {
      return java(command, classPath, directory);
    }
    return java(rest, classPath, directory);
  }

  /** Reads the file of a command that is {@code builtin:replay}, as a world of this size would. */
  public static void checkReplay(
      List<String> command, Path directory, int ranks, Consumer<String> warnings) {
    if (!command.isEmpty() && command.getFirst().equalsIgnoreCase(REPLAY)) {
      replay(command.subList(1, command.size()), directory, warnings).requireWorldOf(ranks);
    }
  }

  private static Executable replay(List<String> words, Path directory, Consumer<String> warnings) {
    if (words.isEmpty() || words.getFirst().startsWith("--")) {
      throw new BadInput("builtin:replay names no file. Write builtin:replay FILE [OPTIONS].");
    }
    Path file = directory.resolve(ByteText.path(words.getFirst()));
    return Executable.of(
        ReplayFiles.read(file, directory, words.subList(1, words.size()), warnings));
  }

  /** Reads what would follow {@code java}. */
  private Executable java(List<String> words, String defaultClassPath, Path directory) {
    String classPath = defaultClassPath;
    Deque<String> rest = new ArrayDeque<>(words);
    while (rest.size() > 1 && rest.element().startsWith("-")) {
      String option = rest.remove();
      if (option.matches("-cp|-classpath|--class-path")) {
        classPath = rest.remove();
      } else if (option.equals("-jar")) {
        classPath = rest.remove();
        rest.push(mainClassOf(directory.resolve(classPath)));
      } else {
        findings.warn(
            "java option "
                + option
                + " has no effect: ranks run in the emulator's JVM. Put it in JAVA_OPTS.");
      }
    }
    if (rest.isEmpty() || rest.element().startsWith("-")) {
      throw new BadInput("java names no class. Write java -cp PATH CLASS ARGUMENTS.");
    }
    String name = rest.remove();
    String path = classPath;
    return loaded
        .computeIfAbsent(List.of(directory, path, name), _ -> prepare(name, path, directory))
        .apply(List.copyOf(rest));
  }

  /** Compiles, loads and checks a program. Returns what gives it its arguments. */
  private Function<List<String>, Executable> prepare(
      String given, String classPath, Path directory) {
    String mainClass = given;
    List<Path> entries = entries(classPath, directory);
    Optional<Path> source =
        Optional.of(mainClass).filter(name -> name.endsWith(".java")).map(directory::resolve);
    if (source.isPresent()) {
      Path classes = scratch.resolve("classes-" + ++compiled);
      mainClass = SourceCompiler.compile(directory, mainClass, entries, classes);
      entries = Stream.concat(Stream.of(classes), entries.stream()).toList();
    }
    RankClassLoader loader = new RankClassLoader(entries);
    try {
      Class<?> type = Class.forName(mainClass, false, loader);
      ProgramCheck check =
          new ProgramCheck(loader, mainClass, !JobFiles.isSame(directory, jobDirectory), findings);
      check.run();
      Path file = source.isPresent() ? source.get() : loader.fileOf(mainClass);
      Function<List<String>, RankProgram> main = MainMethod.bind(type, !check.reachesHost());
      return arguments -> Executable.mainOf(type, main, arguments).loadedFrom(file);
    } catch (ClassNotFoundException e) {
      throw new BadInput(
          "class "
              + mainClass
              + " is not on the class path '"
              + classPath
              + "'. Give its full name, and the directory or jar that holds it.");
    } catch (LinkageError | IllegalArgumentException | ReflectiveOperationException e) {
      throw new BadInput(
          "class "
              + mainClass
              + " cannot be loaded ("
              + e.getMessage()
              + "). Compile it with 'fujizuka javac', and put all that it needs on the class"
              + " path.");
    }
  }

  private static List<Path> entries(String classPath, Path directory) {
    List<Path> entries = new ArrayList<>();
    for (String entry : classPath.split(File.pathSeparator, -1)) {
      Path path = directory.resolve(entry);
      File[] jars =
          path.endsWith("*")
              ? path.resolveSibling(".").toFile().listFiles((_, name) -> name.endsWith(".jar"))
              : null;
      entries.addAll(
          jars == null ? List.of(path) : Arrays.stream(jars).sorted().map(File::toPath).toList());
    }
    return entries;
  }

  private static String mainClassOf(Path path) {
    try (JarFile jar = new JarFile(path.toFile())) {
      Manifest manifest = jar.getManifest();
      String name =
          manifest == null
              ? null
              : manifest.getMainAttributes().getValue(Attributes.Name.MAIN_CLASS);
      if (name == null) {
        throw new BadInput(path + " names no Main-Class. Write java -cp JAR CLASS.");
      }
      return name;
    } catch (IOException e) {
      throw new BadInput(
          "cannot read " + path + ": " + FileErrors.reason(e) + ". Give the path of a jar.");
    }
  }
}
