package org.fujizuka.cluster.security;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.files.Scratch;
import org.fujizuka.jobs.input.FileErrors;
import org.fujizuka.runtime.hosts.Interrupts;

/**
 * The certificates that a user's JVMs show each other on loopback, where every user of the host can
 * connect. They are made at their first use, and only that user can read them.
 */
public final class UserKeys {
  /** The keys never leave the host, so they last for a century and need no renewal. */
  private static final int DAYS = 36_500;

  private UserKeys() {}

  /**
   * The keys' directory. It depends on the account and on no variable, so that every shell of the
   * user finds the same.
   */
  public static synchronized Path directory() {
    Path home = Path.of(System.getProperty("user.home"));
    try {
      Object user = Files.getAttribute(Path.of("/proc/self"), "unix:uid");
      Path directory =
          home.isAbsolute() && Files.isDirectory(home) && Files.isWritable(home)
              ? home.resolve(".fujizuka-keys")
              : Path.of(System.getProperty("java.io.tmpdir"), "fujizuka-keys-" + user);
      if (!Files.exists(directory, LinkOption.NOFOLLOW_LINKS)) {
        create(directory);
      }
      PosixFileAttributes found =
          Files.readAttributes(directory, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
      if (!Files.getAttribute(directory, "unix:uid", LinkOption.NOFOLLOW_LINKS).equals(user)
          || !PosixFilePermissions.toString(found.permissions()).endsWith("------")) {
        throw new BadInput(
            directory
                + " is not yours alone, so its keys would not keep other users out. Remove it, and"
                + " it is made anew; or give --tls DIR.");
      }
      check(directory);
      return directory;
    } catch (IOException e) {
      throw FileErrors.cannotWrite(home, e);
    } catch (InterruptedException e) {
      throw Interrupts.cancellation();
    }
  }

  /** Workers that start together each make a set of keys. The set that is renamed first is kept. */
  private static void create(Path directory) throws IOException, InterruptedException {
    Path draft =
        Scratch.watch(Files.createTempDirectory(directory.resolveSibling("."), ".fujizuka-"));
    try {
      Certificates.create(draft, DAYS);
      var _ = draft.toFile().renameTo(directory.toFile());
    } finally {
      Scratch.remove(draft);
    }
  }

  private static void check(Path directory) {
    try {
      Certificates.check(directory);
    } catch (BadInput damaged) {
      throw new BadInput(
          "the keys in " + directory + " are damaged. Remove that directory, and it is made anew.");
    }
  }
}
