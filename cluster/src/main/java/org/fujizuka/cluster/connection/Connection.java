package org.fujizuka.cluster.connection;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.concurrent.CancellationException;
import org.fujizuka.protocol.run.HostMessage;
import org.fujizuka.protocol.run.KryoForms;
import org.fujizuka.protocol.run.RunMessage;
import org.fujizuka.runtime.hosts.HostFailure;

/** Messages of any size to and from one other JVM, in Kryo. Any thread may send; one receives. */
public final class Connection {
  private final FrameChannel frames;
  private final Kryo writer = KryoForms.kryo();
  private final Kryo reader = KryoForms.kryo();
  private final FrameWriter cutter = new FrameWriter();
  private final Output output = new Output(cutter, FrameChannel.BYTES);
  private final Input input = new Input(FrameChannel.BYTES);

  Connection(FrameChannel frames) {
    this.frames = frames;
  }

  /** Waits while the other side is too far behind. Returns the bytes that the message took. */
  public synchronized long send(RunMessage message) {
    try {
      output.reset();
      cutter.last = false;
      writer.writeClassAndObject(output, message);
      cutter.last = true;
      output.flush();
      return output.total();
    } catch (KryoException e) {
      throw unwrapped(e);
    }
  }

  /** Sends a question and waits for its answer, which must be the next message to arrive. */
  public RunMessage ask(RunMessage question) {
    synchronized (input) {
      send(question);
      return receive();
    }
  }

  public RunMessage receive() {
    try {
      input.setInputStream(new FrameReader());
      return (RunMessage) reader.readClassAndObject(input);
    } catch (KryoException e) {
      throw unwrapped(e);
    }
  }

  private static RuntimeException unwrapped(KryoException wrapped) {
    for (Throwable cause = wrapped; cause != null; cause = cause.getCause()) {
      if (cause instanceof OutOfMemoryError exhausted) {
        throw exhausted;
      } else if (cause instanceof HostFailure || cause instanceof CancellationException) {
        return (RuntimeException) cause;
      }
    }
    return wrapped;
  }

  FrameChannel frames() {
    return frames;
  }

  /** Makes a frame of each full buffer. */
  private final class FrameWriter extends OutputStream {
    boolean last;

    @Override
    public void write(int b) {
      write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      frames.put(Arrays.copyOfRange(bytes, offset, offset + length), last);
    }
  }

  /** Reads the frames of one message. */
  private final class FrameReader extends InputStream {
    private ByteArrayInputStream rest = new ByteArrayInputStream(new byte[0]);
    private boolean last;

    private ByteArrayInputStream unread() {
      while (rest.available() == 0 && !last) {
        HostMessage.Frame frame = frames.take();
        rest = new ByteArrayInputStream(frame.bytes());
        last = frame.last();
      }
      return rest;
    }

    @Override
    public int read() {
      return unread().read();
    }

    @Override
    public int read(byte[] bytes, int offset, int length) {
      return unread().read(bytes, offset, length);
    }
  }
}
