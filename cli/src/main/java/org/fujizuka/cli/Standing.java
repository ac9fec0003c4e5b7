package org.fujizuka.cli;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fujizuka.cli.shell.StandIns;
import org.fujizuka.jobs.ShellText;
import org.fujizuka.jobs.ShellVariables;
import org.fujizuka.jobs.Wrappers;
import org.fujizuka.storage.Place;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * What stands in for things that only Fugaku has: its paths, its processor, and programs that
 * cannot run here.
 */
final class Standing {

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

  /** The same, the stand-ins for the site's tools, and what the job must still find on the host. */
  Map<String, String> directories(StandIns standIns) {
    Map<String, String> all = new TreeMap<>(directories());
    Stream.of(
            "/usr/bin/llio_transfer",
            "/home/system/tool/dir_transfer",
            "/home/system/tool/sort_libp")
        .forEach(
            path -> all.putIfAbsent(path, standIns.command(Wrappers.baseName(path)).toString()));
    // Some hosts keep these in a /local or a /share of their own, which the job's would hide.
    Stream.of(
            System.getProperty("java.io.tmpdir"),
            System.getProperty("java.home"),
            System.getenv("HOME"),
            Place.parent(System.getenv().getOrDefault("FUJIZUKA_LAUNCHER", "")))
        .filter(path -> path != null && path.matches("/(local|share)(/[^/]+)+"))
        .forEach(path -> all.putIfAbsent(path, path));
    return all;
  }
}
