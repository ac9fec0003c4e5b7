package org.fujizuka.cluster.worker;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.fujizuka.cluster.connection.Connection;
import org.fujizuka.protocol.run.RunMessage;
import org.jspecify.annotations.Nullable;

/**
 * Loads a program on a worker: each class and resource comes from the submitter at its first use.
 */
final class RemoteClassLoader extends ClassLoader {
  private static final String OURS = "org.fujizuka.";

  private final Connection submitter;
  private final int launch;
  private final int application;
  private final Map<String, RunMessage.Resource> fetched = new HashMap<>();

  RemoteClassLoader(Connection submitter, int launch, int application) {
    super(ClassLoader.getPlatformClassLoader());
    this.launch = launch;
    this.application = application;
    this.submitter = submitter;
  }

  private byte @Nullable [] fetch(String name) {
    synchronized (fetched) {
      return fetched
          .computeIfAbsent(
              name,
              _ ->
                  (RunMessage.Resource)
                      submitter.ask(new RunMessage.Fetch(launch, application, name)))
          .bytes();
    }
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    String file = name.replace('.', '/') + ".class";
    ClassLoader emulator = RemoteClassLoader.class.getClassLoader();
    if (name.startsWith(OURS) && emulator.getResource(file) != null) {
      return emulator.loadClass(name);
    }
    byte[] bytes = fetch(file);
    if (bytes == null) {
      throw new ClassNotFoundException(name);
    }
    return defineClass(name, bytes, 0, bytes.length);
  }

  @Override
  protected Enumeration<URL> findResources(String name) {
    return Collections.enumeration(Stream.ofNullable(findResource(name)).toList());
  }

  @Override
  protected @Nullable URL findResource(String name) {
    byte[] bytes = fetch(name);
    try {
      return bytes == null
          ? null
          : URL.of(new URI("submitter", null, "/" + name, null), new InMemory(bytes));
    } catch (URISyntaxException | MalformedURLException e) {
      throw new IllegalArgumentException(name, e);
    }
  }

  private static final class InMemory extends URLStreamHandler {
    private final byte[] bytes;

    InMemory(byte[] bytes) {
      this.bytes = bytes;
    }

    @Override
    protected URLConnection openConnection(URL url) {
      return new URLConnection(url) {
        @Override
        public void connect() {}

        @Override
        public InputStream getInputStream() {
          return new ByteArrayInputStream(bytes);
        }
      };
    }
  }
}
