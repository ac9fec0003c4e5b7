package org.fujizuka.mpi.internal.javarank;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import org.fujizuka.mpi.internal.process.MpiProcess;

/**
 * A {@code System.out} or {@code System.err} that is each rank's own, and unchanged for other
 * callers.
 */
public final class RankStream extends PrintStream {
  private RankStream(PrintStream outside, boolean error) {
    super(new Router(outside, error), true, StandardCharsets.UTF_8);
  }

  public static synchronized void install() {
    if (!(System.out instanceof RankStream)) {
      System.setOut(new RankStream(System.out, false));
    }
    if (!(System.in instanceof Input)) {
      System.setIn(new Input(System.in));
    }
    if (!(System.err instanceof RankStream)) {
      System.setErr(new RankStream(System.err, true));
    }
  }

  /** One rank must not close the stream for all. */
  @Override
  public void close() {
    flush();
  }

  private static final class Router extends OutputStream {
    private final PrintStream outside;
    private final boolean error;

    Router(PrintStream outside, boolean error) {
      this.outside = outside;
      this.error = error;
    }

    @Override
    public void write(int b) {
      write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      MpiProcess process = MpiProcess.current();
      if (process == null) {
        outside.write(bytes, offset, length);
        outside.flush();
      } else {
        process.console().write(error, bytes, offset, length);
      }
    }
  }

  /** A {@code System.in} that is each rank's own. */
  private static final class Input extends InputStream {
    private final InputStream outside;

    Input(InputStream outside) {
      this.outside = outside;
    }

    private InputStream own() {
      MpiProcess process = MpiProcess.current();
      return process == null ? outside : process.console().input();
    }

    @Override
    public int read() throws IOException {
      return own().read();
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      return own().read(bytes, offset, length);
    }

    @Override
    public int available() throws IOException {
      return own().available();
    }
  }
}
