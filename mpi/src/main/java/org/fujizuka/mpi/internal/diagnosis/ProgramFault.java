package org.fujizuka.mpi.internal.diagnosis;

import java.util.Arrays;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.StorageException;
import org.jspecify.annotations.Nullable;

/** Reports an exception that a program did not catch. */
public final class ProgramFault {
  private ProgramFault() {}

  /** Prints the trace to the rank's standard error, as Java would, and returns it in a line. */
  public static String report(Throwable thrown) {
    Throwable shown =
        thrown instanceof LinkageError && thrown.getCause() != null ? thrown.getCause() : thrown;
    StackTraceElement[] frames =
        Arrays.stream(shown.getStackTrace())
            .takeWhile(frame -> !frame.getClassName().startsWith("org.fujizuka.actors."))
            .filter(ProgramFault::isProgram)
            .toArray(StackTraceElement[]::new);
    shown.setStackTrace(frames);
    shown.printStackTrace(System.err);
    String place =
        Arrays.stream(frames)
            .filter(frame -> frame.getModuleName() == null && frame.getFileName() != null)
            .findFirst()
            .map(frame -> " at " + frame.getFileName() + ":" + frame.getLineNumber())
            .orElse("");
    return "failed" + place + ": " + describe(shown);
  }

  private static String describe(Throwable fault) {
    String message = String.valueOf(fault.getMessage());
    return switch (fault) {
      case MpiException _, StorageException _ -> message;
      // Another rank ran the initialiser that failed, and the JVM kept only this text of it.
      case ExceptionInInitializerError _ ->
          message.replaceAll("^Exception (\\S+MpiException: )?| \\[in thread .*", "");
      default -> fault.toString();
    };
  }

  private static boolean isProgram(StackTraceElement frame) {
    return !frame
        .getClassName()
        .matches(
            "(jdk\\.internal\\.vm|org\\.fujizuka\\.(kernel|mpi|runtime\\.(launch|programs)))\\..*");
  }

  /** Rethrows on the program's fiber what its code has thrown elsewhere, unless that is null. */
  public static void rethrow(@Nullable Throwable fault) {
    if (fault instanceof Error error) {
      throw error;
    } else if (fault instanceof RuntimeException exception) {
      throw exception;
    }
  }
}
