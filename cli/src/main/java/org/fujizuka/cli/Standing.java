package org.fujizuka.cli;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fujizuka.cli.shell.SitePaths;
import org.fujizuka.cli.shell.StandIns;
import org.fujizuka.config.Area;
import org.fujizuka.jobs.FileFaults;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.ShellText;
import org.fujizuka.jobs.ShellVariables;
import org.fujizuka.jobs.Wrappers;
import org.fujizuka.storage.Place;
import org.fujizuka.storage.job.HostTree;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * What stands in for things that only Fugaku has: its paths, its processor, and programs that
 * cannot run here.
 */
final class Standing {
  private static final Pattern SPACK =
      Pattern.compile("(?<![\\w/.}])/[\\w/.-]*spack[\\w/.-]*/setup-env\\.c?sh");

  @Option(
      names = "--mount",
      paramLabel = "PATH=DIR",
      description = "Let a directory here stand for a path of the site.")
  Map<String, String> mounts = new TreeMap<>();

  @Option(
      names = "--substitute",
      paramLabel = "NAME=COMMAND",
      description = "Let ranks run a command in place of the program of that name.")
  Map<String, String> substitutes = new TreeMap<>();

  @Mixin ComputeOptions compute = new ComputeOptions();

  void check() {
    compute.check();
    mounts.forEach(
        (path, directory) -> {
          if (!path.matches("(/[^/]+)+/?") || !new File(directory).isDirectory()) {
            throw new Usage(
                "--mount "
                    + path
                    + "="
                    + directory
                    + " needs an absolute path, and then a directory that exists");
          }
        });
    substitutes.forEach(
        (name, _) -> {
          if (Wrappers.baseName(name).matches("\\.{0,2}")
              || substitute(name).orElseThrow().isEmpty()) {
            throw new Usage(
                "--substitute needs a name and a command, as in a.out='builtin:patterns halo 100"
                    + " 32768'");
          }
        });
  }

  /** The same options, for another command line. */
  List<String> words() {
    return Stream.of(
            mounts.entrySet().stream().map(each -> "--mount=" + each),
            substitutes.entrySet().stream().map(each -> "--substitute=" + each),
            compute.words())
        .flatMap(words -> words)
        .toList();
  }

  /** The command for a program, whatever its directory. */
  Optional<List<String>> substitute(String program) {
    return substitutes.entrySet().stream()
        .filter(each -> Wrappers.baseName(each.getKey()).equals(Wrappers.baseName(program)))
        .findFirst()
        .map(
            each ->
                ShellText.commands(each.getValue()).stream()
                    .flatMap(command -> command.words().stream())
                    .flatMap(word -> new ShellVariables().expand(word, false).stream())
                    .toList());
  }

  Set<String> substitutedNames() {
    return substitutes.keySet().stream().map(Wrappers::baseName).collect(Collectors.toSet());
  }

  /** The directory for each mounted path. */
  Map<String, String> directories() {
    return mounts.entrySet().stream()
        .collect(
            Collectors.toMap(
                each -> each.getKey().replaceFirst("/$", ""),
                each -> Path.of(each.getValue()).toAbsolutePath().normalize().toString(),
                (one, _) -> one));
  }

  /**
   * Makes a link for each site path. Its own path needs no quotes, so it can take that path's place
   * anywhere in a script.
   */
  SitePaths link(Job job, HostTree areas, StandIns standIns) {
    Map<String, Path> targets = new TreeMap<>();
    directories().forEach((path, directory) -> targets.put(path, Path.of(directory)));
    targets.putIfAbsent("/home/system/tool/dir_transfer", standIns.command(StandIns.DIR_TRANSFER));
    targets.putIfAbsent("/" + Place.SECOND, areas.top(Area.DIRECT, 0).orElseThrow());
    Map<String, String> links = new TreeMap<>();
    try {
      for (Map.Entry<String, Path> target : targets.entrySet()) {
        Path folder = Files.createDirectory(standIns.scratch().resolve("site-" + links.size()));
        links.put(
            target.getKey(),
            Files.isRegularFile(target.getValue())
                ? target.getValue().toString()
                : Files.createSymbolicLink(folder.resolve("at"), target.getValue()).toString());
      }
      if (job.llio().localBytes() > 0) {
        links.putIfAbsent(
            "/local", areas.top(Area.LOCAL, areas.scriptNode()).orElseThrow().toString());
      }
      if (job.llio().sharedBytes() > 0) {
        links.putIfAbsent("/share", areas.top(Area.SHARED, 0).orElseThrow().toString());
      }
      return new SitePaths(
          links, SPACK, Files.createFile(standIns.scratch().resolve("setup-env")).toString());
    } catch (IOException e) {
      throw FileFaults.cannotWrite(standIns.scratch(), e);
    }
  }
}
