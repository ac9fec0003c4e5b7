package org.fujizuka.runtime.programs;

import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.input.Findings;

/**
 * Reads the classes that a program can reach, for what would go wrong because all ranks share one
 * JVM. That refuses the program in its own classes, and is a warning in a library's.
 */
final class ProgramCheck {
  private static final int MAX_NAMED = 5;
  private static final Pattern EXITS =
      Pattern.compile("java\\.lang\\.(System\\.exit|Runtime\\.(exit|halt))");
  private static final Pattern HOST_TIME =
      Pattern.compile("java\\.lang\\.(Thread\\.sleep|System\\.(nanoTime|currentTimeMillis))");
  private static final Pattern UNSEEDED =
      Pattern.compile(
          "java\\.(lang\\.Math\\.random|util\\.((Splittable)?Random\\.<init>\\(\\)|UUID\\.randomUUID|concurrent\\.ThreadLocalRandom\\.)).*");
  private static final Pattern THREADS =
      Pattern.compile(
          "java\\.(lang\\.Thread\\.(<init>|of|start)|util\\.concurrent\\.(Executors|ForkJoinPool)\\.|util\\.Arrays\\.parallel).*");
  private static final Pattern HANDLES =
      Pattern.compile(
          "java\\.lang\\.invoke\\.MethodHandles\\$Lookup\\.findStatic(VarHandle|[GS]etter)|sun\\.misc\\.Unsafe\\.staticFieldBase");
  private static final Pattern DEFAULTS =
      Pattern.compile(
          "java\\.util\\.((Locale|TimeZone)\\.setDefault|logging\\.Logger\\.(setLevel|addHandler))");
  private static final Pattern FILES =
      Pattern.compile("java\\.(nio\\.file|io\\.(File|RandomAccessFile)).*");

  /** The other ways to change something outside the JVM, and those that could hide one. */
  private static final Pattern OUTWARDS =
      Pattern.compile(
          "java\\.(net\\.|sql\\.|nio\\.channels\\.|util\\.(logging|prefs|ServiceLoader)\\.|lang\\.(Process|Runtime\\.(exec|load)|System\\.load|Class\\.forName|ClassLoader|invoke\\.MethodHandles.Lookup\\.findClass|foreign\\.Linker)"
              + "|(io\\.Print(Stream|Writer)|util\\.Formatter)\\.<init>).*|javax\\..*");

  private final RankClassLoader loader;
  private final String mainClass;
  private final boolean elsewhere;
  private final Findings findings;
  private final Set<String> handles = new LinkedHashSet<>();
  private final Set<String> exits = new LinkedHashSet<>();
  private boolean reachesHost;

  /** {@code elsewhere} says that {@code mpiexec} was called outside the job's directory. */
  ProgramCheck(RankClassLoader loader, String mainClass, boolean elsewhere, Findings findings) {
    this.loader = loader;
    this.mainClass = mainClass;
    this.elsewhere = elsewhere;
    this.findings = findings;
  }

  void run() {
    Set<String> seen = new HashSet<>(Set.of(mainClass));
    for (Deque<String> unread = new ArrayDeque<>(seen); !unread.isEmpty(); ) {
      String name = unread.remove();
      loader
          .classFile(name)
          .ifPresent(file -> read(name, file).filter(seen::add).forEach(unread::add));
    }
    List<String> problems = new ArrayList<>();
    if (!handles.isEmpty()) {
      problems.add(
          named(handles)
              + ", which would miss the rank's own static field. Use the field itself, or keep it"
              + " in an object.");
    }
    if (!exits.isEmpty()) {
      problems.add(
          named(exits)
              + ", which would end all ranks and the emulator. Return from main, or call"
              + " Mpi.abort.");
    }
    if (!problems.isEmpty()) {
      throw new BadInput(String.join(" Also, ", problems));
    }
  }

  /** Whether the program can change anything but the emulator's files. */
  boolean reachesHost() {
    return reachesHost;
  }

  /** Checks one class, and returns the classes that it names. */
  private Stream<String> read(String name, RankClassLoader.ClassBytes file) {
    boolean own = !file.inJar() || root(name).equals(root(mainClass));
    ClassModel model = ClassFile.of().parse(file.bytes());
    List<String> named = new ArrayList<>();
    for (PoolEntry entry : model.constantPool()) {
      if (entry instanceof MemberRefEntry member) {
        String full = dotted(member.owner()) + "." + member.name();
        reachesHost |= FILES.matcher(full).matches() || OUTWARDS.matcher(full).matches();
      }
      if (entry instanceof ClassEntry type) {
        named.add(dotted(type));
      } else if (entry instanceof MemberRefEntry member
          && HANDLES.matcher(dotted(member.owner()) + "." + member.name()).matches()) {
        String use = name + " calls " + member.name();
        if (own) {
          handles.add(use);
        } else {
          findings.warn(
              use
                  + ", which misses a rank's own static fields. Check that the library keeps no"
                  + " state that way.");
        }
      } else if (own && entry instanceof MemberRefEntry member) {
        checkUse(name, dotted(member.owner()) + "." + member.name(), member.type().stringValue());
      }
    }
    return named.stream();
  }

  private void checkUse(String user, String member, String type) {
    String use = user + " calls " + member.replace("java.lang.", "");
    if (EXITS.matcher(member).matches()) {
      exits.add(use);
    } else if (HOST_TIME.matcher(member).matches()) {
      findings.warn(
          use
              + ", which goes by this host's clock. Use Mpi.wtime and Mpi.compute for virtual"
              + " time.");
    } else if (UNSEEDED.matcher(member + type).matches()) {
      findings.warn(
          user + " draws random numbers with no seed, so runs will differ. Use new Random(rank).");
    } else if (THREADS.matcher(member).matches()) {
      findings.warn(
          user
              + " uses threads. Another thread is no rank: it cannot call MPI, and its output goes"
              + " to the terminal. Keep to main's thread.");
    } else if (DEFAULTS.matcher(member).matches()) {
      findings.warn(use + ", which the JDK applies to all ranks. Let all give the same value.");
    } else if (FILES.matcher(member).matches()) {
      findings.warn(
          user
              + " uses Java's files, which take no virtual time and pass LLIO by: use Mpi.storage."
              + " On a cluster, they are the worker's files."
              + (elsewhere
                  ? " A rank's relative paths start in the job's directory, not in mpiexec's: use"
                      + " absolute ones."
                  : ""));
    }
  }

  private static String dotted(ClassEntry type) {
    return type.asInternalName().replace('/', '.');
  }

  /** Up to two leading package names, such as {@code org.example}. */
  private static String root(String className) {
    List<String> parts = List.of(className.split("\\.", -1));
    return String.join(".", parts.subList(0, Math.min(2, parts.size() - 1)));
  }

  private static String named(Set<String> names) {
    String some = names.stream().limit(MAX_NAMED).collect(Collectors.joining(", "));
    return names.size() > MAX_NAMED ? some + " and " + (names.size() - MAX_NAMED) + " more" : some;
  }
}
