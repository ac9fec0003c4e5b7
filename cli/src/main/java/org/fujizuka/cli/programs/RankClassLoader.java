package org.fujizuka.cli.programs;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.constant.ClassDesc;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLConnection;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.fujizuka.config.BadInput;
import org.fujizuka.jobs.FileFaults;
import org.fujizuka.mpi.Mpi;
import org.jspecify.annotations.Nullable;

/** Loads a program's classes, adapted to run as ranks. Of the emulator they see only its MPI. */
final class RankClassLoader extends URLClassLoader {
  private static final String API = Mpi.class.getPackageName() + ".";

  /** A class file of the program's class path. */
  record ClassBytes(byte[] bytes, boolean inJar) {}

  RankClassLoader(List<Path> classPath) {
    super(
        classPath.stream().map(RankClassLoader::url).toArray(URL[]::new),
        ClassLoader.getPlatformClassLoader());
  }

  private static URL url(Path path) {
    try {
      return path.toUri().toURL();
    } catch (MalformedURLException e) {
      throw new UncheckedIOException(e);
    }
  }

  Optional<ClassBytes> classFile(String name) {
    URL url = name.startsWith(API) ? null : findResource(name.replace('.', '/') + ".class");
    if (url == null) {
      return Optional.empty();
    }
    try {
      URLConnection connection = url.openConnection();
      // The script may rebuild a jar between two launches.
      connection.setUseCaches(false);
      try (InputStream in = connection.getInputStream()) {
        return Optional.of(new ClassBytes(in.readAllBytes(), url.getProtocol().equals("jar")));
      }
    } catch (IOException e) {
      throw new BadInput("cannot read " + url + ": " + FileFaults.reason(e) + ". Build it again.");
    }
  }

  /** The jar or the class file that has a class. */
  Path fileOf(String name) throws ClassNotFoundException {
    URL url = findResource(name.replace('.', '/') + ".class");
    if (url == null) {
      throw new ClassNotFoundException(name);
    }
    return Path.of(URI.create(url.toString().replaceFirst("^jar:(.*)!/.*$", "$1")));
  }

  @Nullable InputStream unadapted(ClassDesc type) {
    String descriptor = type.descriptorString();
    return super.getResourceAsStream(descriptor.substring(1, descriptor.length() - 1) + ".class");
  }

  /** A class file comes adapted, since this is how workers get it. */
  @Override
  public @Nullable InputStream getResourceAsStream(String name) {
    if (!name.endsWith(".class") || findResource(name) == null) {
      return super.getResourceAsStream(name);
    }
    return classFile(name.replaceFirst("\\.class$", ""))
        .map(file -> new ByteArrayInputStream(RankAdapter.adapt(file.bytes(), this)))
        .orElse(null);
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    if (name.startsWith(API)) {
      return Mpi.class.getClassLoader().loadClass(name);
    }
    byte[] bytes =
        RankAdapter.adapt(
            classFile(name).orElseThrow(() -> new ClassNotFoundException(name)).bytes(), this);
    return defineClass(name, bytes, 0, bytes.length);
  }
}
