package org.fujizuka.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a working directory of its own, with a blank and Japanese in its name. */
abstract class InWorkspace {
  Workspace here;

  @BeforeEach
  void makeWorkspace(@TempDir Path directory) throws IOException {
    here = new Workspace(Files.createDirectory(directory.resolve("計算 1")));
  }
}
