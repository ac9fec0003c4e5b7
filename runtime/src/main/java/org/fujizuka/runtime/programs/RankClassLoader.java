package org.fujizuka.runtime.programs;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLConnection;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.input.FileErrors;
import org.fujizuka.mpi.Mpi;
import org.fujizuka.mpi.internal.javarank.RankStatics;
import org.jspecify.annotations.Nullable;

/** Loads a program's classes, adapted to run as ranks. Of the emulator they see only its MPI. */
final class RankClassLoader extends URLClassLoader {
  private static final String API = Mpi.class.getPackageName() + ".";

  /** A class file of the program's class path. */
  record ClassBytes(byte[] bytes, boolean inJar) {}

  /** They outlive the job's scratch files, so that a report can run the program again. */
  private final Map<String, Optional<ClassBytes>> files = new ConcurrentHashMap<>();

  private final ProgramClasses classes = new ProgramClasses(this);

  /**
   * The rewriter must put up with missing classes, since a library may name some that it can do
   * without.
   */
  private final ClassFile rewriter =
      ClassFile.of(
          ClassFile.ClassHierarchyResolverOption.of(
              ClassHierarchyResolver.defaultResolver()
                  .orElse(ClassHierarchyResolver.ofResourceParsing(this::unadapted))
                  .orElse(
                      _ ->
                          ClassHierarchyResolver.ClassHierarchyInfo.ofClass(
                              ConstantDescs.CD_Object))
                  .cached()));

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
    return files.computeIfAbsent(name, this::read);
  }

  private Optional<ClassBytes> read(String name) {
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
      throw new BadInput("cannot read " + url + ": " + FileErrors.reason(e) + ". Build it again.");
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

  private @Nullable InputStream unadapted(ClassDesc type) {
    String descriptor = type.descriptorString();
    return classFile(descriptor.substring(1, descriptor.length() - 1).replace('/', '.'))
        .map(file -> new ByteArrayInputStream(file.bytes()))
        .orElse(null);
  }

  /** Returns a class file in its rewritten form, since workers fetch their classes this way. */
  @Override
  public @Nullable InputStream getResourceAsStream(String name) {
    Optional<byte[]> adapted =
        name.endsWith(".class") ? adapted(name.replaceFirst("\\.class$", "")) : Optional.empty();
    return adapted.isPresent()
        ? new ByteArrayInputStream(adapted.get())
        : super.getResourceAsStream(name);
  }

  /** The rewritten bytes of the class with this internal name. */
  private Optional<byte[]> adapted(String name) {
    synchronized (classes) {
      if (name.endsWith(RankStatics.HOLDER)) {
        String held = name.substring(0, name.length() - RankStatics.HOLDER.length());
        return classes
            .named(held)
            .filter(ProgramClasses::hasState)
            .map(type -> StaticsHolder.write(type, classes.isEnum(held)));
      }
      return classes
          .named(name)
          .map(type -> rewriter.transformClass(type, new StaticsAdapter(classes, type)))
          .map(bytes -> RankAdapter.adapt(bytes, rewriter));
    }
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    if (name.startsWith(API)) {
      return Mpi.class.getClassLoader().loadClass(name);
    }
    byte[] bytes =
        adapted(name.replace('.', '/')).orElseThrow(() -> new ClassNotFoundException(name));
    return defineClass(name, bytes, 0, bytes.length);
  }
}
