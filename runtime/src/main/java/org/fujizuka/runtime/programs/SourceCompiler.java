package org.fujizuka.runtime.programs;

import com.sun.source.util.JavacTask;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.input.FileErrors;

/** Compiles {@code Program.java}, and the sources beside it that it uses. */
final class SourceCompiler {
  private static final long MAX_BYTES = 16 << 20;

  /** A source whose file need not be named after its class, as with {@code java Program.java}. */
  private static final class Source extends SimpleJavaFileObject {
    private final String text;

    Source(Path file, String text) {
      super(file.toUri(), Kind.SOURCE);
      this.text = text;
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
      return text;
    }

    @Override
    public boolean isNameCompatible(String simpleName, Kind kind) {
      return !simpleName.endsWith("-info");
    }
  }

  private SourceCompiler() {}

  /** Returns the name of the class to start. */
  static String compile(Path directory, String name, List<Path> classPath, Path classes) {
    Path file = directory.resolve(name).normalize();
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
    try {
      if (Files.size(file) > MAX_BYTES) {
        throw new BadInput(name + " is over 16 MiB. Move its data to other files.");
      }
      String text =
          new String(Files.readAllBytes(file), StandardCharsets.UTF_8)
              .replaceFirst("^\\x{FEFF}", "");
      if (text.indexOf('\0') >= 0) {
        throw new BadInput(name + " is binary or UTF-16. Save it as UTF-8.");
      }
      String libraries =
          Stream.concat(
                  Stream.of(System.getProperty("java.class.path")),
                  classPath.stream().map(Path::toString))
              .collect(Collectors.joining(File.pathSeparator));
      List<String> options =
          List.of(
              "-d",
              Files.createDirectories(classes).toString(),
              "-cp",
              libraries,
              "-sourcepath",
              String.valueOf(file.getParent()),
              "-Xprefer:source",
              "-proc:none",
              "-g");
      JavacTask task =
          (JavacTask)
              compiler.getTask(
                  Writer.nullWriter(),
                  null,
                  diagnostics,
                  options,
                  null,
                  List.of(new Source(file, text)));
      List<String> mains = new ArrayList<>();
      task.parse();
      requireNoError(diagnostics, directory);
      for (TypeElement type : ElementFilter.typesIn(task.analyze())) {
        if (hasMain(type)
            && task.getElements().getFileObjectOf(type).toUri().equals(file.toUri())) {
          mains.add(type.getQualifiedName().toString());
        }
      }
      requireNoError(diagnostics, directory);
      task.generate();
      requireNoError(diagnostics, directory);
      return mains.stream()
          .findFirst()
          .orElseThrow(
              () ->
                  new BadInput(
                      name + " has no main method. Add public static void main(String[] args)."));
    } catch (IOException e) {
      throw new BadInput(
          "cannot read "
              + name
              + ": "
              + FileErrors.reason(e)
              + ". Give its path from the script's working directory.");
    }
  }

  private static boolean hasMain(TypeElement type) {
    return type.getEnclosedElements().stream()
        .map(Element::getSimpleName)
        .anyMatch(member -> member.contentEquals("main"));
  }

  private static void requireNoError(
      DiagnosticCollector<JavaFileObject> diagnostics, Path directory) {
    for (Diagnostic<? extends JavaFileObject> each : diagnostics.getDiagnostics()) {
      if (each.getKind() == Diagnostic.Kind.ERROR) {
        String place =
            each.getSource() == null
                ? ""
                : directory.relativize(Path.of(each.getSource().toUri()))
                    + ":"
                    + each.getLineNumber()
                    + ": ";
        throw new BadInput(
            place + each.getMessage(Locale.ROOT).replaceAll("\\s+", " ") + ". Make it compile.");
      }
    }
  }
}
