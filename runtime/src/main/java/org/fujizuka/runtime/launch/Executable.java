package org.fujizuka.runtime.launch;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.fujizuka.bridge.NativeProgram;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.config.input.ByteText;
import org.fujizuka.mpi.Mpi;
import org.fujizuka.mpi.internal.process.RankProgram;
import org.fujizuka.protocol.run.ProgramForm;
import org.fujizuka.replay.Replayable;
import org.fujizuka.replay.files.ReplayFiles;
import org.fujizuka.workloads.Builtins;

/**
 * A program that is ready to run in this JVM.
 *
 * @param loader the context class loader of its ranks, from which workers also fetch its classes
 * @param form makes the form in which it is sent to workers
 * @param file the file that the nodes load before it starts, if it has one
 */
public record Executable(
    RankProgram main, ClassLoader loader, Supplier<ProgramForm> form, Optional<Path> file) {
  /** The program of a transfer launch, which starts no rank. */
  static final Executable NONE =
      new Executable(() -> {}, Executable.class.getClassLoader(), ProgramForm.None::new);

  private Executable(RankProgram main, ClassLoader loader, Supplier<ProgramForm> form) {
    this(main, loader, form, Optional.empty());
  }

  public Executable loadedFrom(Path path) {
    return new Executable(main, loader, form, Optional.of(path));
  }

  /** A scenario's program, which runs between {@code MPI_Init} and {@code MPI_Finalize}. */
  public static Executable of(MpiBody program) {
    RankProgram main =
        () -> {
          try (Mpi mpi = Mpi.init()) {
            program.code().run(mpi);
          }
        };
    return new Executable(
        main,
        program.origin().getClassLoader(),
        () ->
            new ProgramForm.Captured(capture(program), program.origin().desiredAssertionStatus()));
  }

  public static Executable builtin(String name, List<String> arguments) {
    if (name.equalsIgnoreCase(Builtins.REPLAY)) {
      throw new BadInput(
          "builtin:replay reads a file, so it needs an mpiexec. Use a job script or runCommand.");
    }
    Consumer<List<String>> main =
        Builtins.named(name.toLowerCase(Locale.ROOT))
            .orElseThrow(
                () ->
                    new BadInput(
                        "there is no builtin:"
                            + name
                            + ". The built-in programs are: "
                            + String.join(", ", Builtins.names())
                            + "."));
    return new Executable(
        new BuiltinProgram(name.toLowerCase(Locale.ROOT), main, arguments),
        Executable.class.getClassLoader(),
        () -> new ProgramForm.Builtin(name, List.copyOf(arguments)));
  }

  public static Executable of(Replayable replay) {
    return new Executable(
        replay, Executable.class.getClassLoader(), () -> new ProgramForm.Replayed(replay.bytes()));
  }

  /** If so, its events are so far apart that a second thread would only add barriers. */
  public boolean waitsForFiles() {
    return main instanceof BuiltinProgram builtin && Builtins.waitsForFiles(builtin.name());
  }

  /** Refuses a world of another size than a replay's. */
  public void requireWorldOf(int ranks) {
    if (main instanceof Replayable replay && replay.ranks() != ranks) {
      throw new BadInput(
          "the file of builtin:replay has "
              + replay.ranks()
              + " ranks, and mpiexec starts "
              + ranks
              + ". Start as many, with mpiexec -n "
              + replay.ranks()
              + " or #PJM --mpi proc="
              + replay.ranks()
              + ".");
    }
  }

  public static Executable mainOf(
      Class<?> type, Function<List<String>, RankProgram> main, List<String> arguments) {
    return new Executable(
        main.apply(arguments),
        type.getClassLoader(),
        () ->
            new ProgramForm.MainClass(
                type.getName(), List.copyOf(arguments), type.desiredAssertionStatus()));
  }

  /** A native program whose files are on this host. */
  public static Executable of(ProgramForm.Native form) {
    Path file = ByteText.path(form.program().path());
    return new Executable(
            new NativeProgram(form, file, ByteText.path(form.library().path())),
            NativeFiles.sourceOf(form),
            () -> form)
        .loadedFrom(file);
  }

  /** Rebuilds a program on a worker, whose {@code loader} fetches from the submitter. */
  public static Executable fromForm(ProgramForm form, ClassLoader loader, NativeFiles files)
      throws ReflectiveOperationException, IOException {
    return switch (form) {
      case ProgramForm.None _ -> NONE;
      case ProgramForm.Builtin builtin -> builtin(builtin.name(), builtin.arguments());
      case ProgramForm.Replayed replayed -> of(ReplayFiles.fromBytes(replayed.bytes()));
      case ProgramForm.Native program ->
          new Executable(files.programOf(program, loader), loader, () -> program);
      case ProgramForm.MainClass main -> {
        loader.setDefaultAssertionStatus(main.assertions());
        Class<?> type = Class.forName(main.name(), false, loader);
        yield mainOf(type, MainMethod.bind(type, false), main.arguments());
      }
      case ProgramForm.Captured captured -> {
        loader.setDefaultAssertionStatus(captured.assertions());
        yield of(restore(captured.bytes(), loader));
      }
    };
  }

  private static byte[] capture(MpiBody program) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(program);
    } catch (IOException e) {
      throw new BadInput(
          "the program cannot be sent to workers, since it holds a "
              + e.getMessage()
              + ". Make that inside the program, or make it Serializable.");
    }
    return bytes.toByteArray();
  }

  /**
   * Deserialising can run the submitter's code. That is no risk, since a worker exists to run it.
   */
  private static MpiBody restore(byte[] bytes, ClassLoader loader)
      throws IOException, ClassNotFoundException {
    try (ObjectInputStream in =
        new ObjectInputStream(new ByteArrayInputStream(bytes)) {
          @Override
          protected Class<?> resolveClass(ObjectStreamClass type) throws ClassNotFoundException {
            Class<?> primitive = Class.forPrimitiveName(type.getName());
            return primitive != null ? primitive : Class.forName(type.getName(), false, loader);
          }
        }) {
      return (MpiBody) in.readObject();
    }
  }
}
