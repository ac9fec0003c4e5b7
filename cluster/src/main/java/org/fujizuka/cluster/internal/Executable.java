package org.fujizuka.cluster.internal;

import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.fujizuka.cluster.Program;
import org.fujizuka.config.BadInput;
import org.fujizuka.mpi.Mpi;
import org.fujizuka.mpi.internal.RankProgram;
import org.fujizuka.workloads.Builtins;

/** A program ready to run, and the class loader that its threads should see. */
public record Executable(RankProgram main, ClassLoader loader) {
  /** A scenario's program, between {@code MPI_Init} and {@code MPI_Finalize}. */
  public static Executable of(Program program) {
    RankProgram main =
        () -> {
          try (Mpi mpi = Mpi.init()) {
            program.run(mpi);
          }
        };
    return new Executable(main, program.getClass().getClassLoader());
  }

  public static Executable builtin(String name, List<String> arguments) {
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
    return new Executable(() -> main.accept(arguments), Executable.class.getClassLoader());
  }
}
