package org.fujizuka.jobs.input;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.fujizuka.config.input.BadInput;

/** Words the reason why a file could not be used, for a message to the user. */
public final class FileErrors {
  private FileErrors() {}

  public static String reason(IOException fault) {
    return switch (fault) {
      case NoSuchFileException _ -> "no such file or directory";
      case AccessDeniedException _ -> "permission denied";
      case FileAlreadyExistsException _ -> "a file is in the way";
      case FileSystemException other when other.getReason() != null -> other.getReason();
      default -> String.valueOf(fault.getMessage());
    };
  }

  public static BadInput cannotWrite(Path file, IOException fault) {
    return new BadInput(
        "cannot write " + file + ": " + reason(fault) + ". Choose a place that can be written.");
  }
}
