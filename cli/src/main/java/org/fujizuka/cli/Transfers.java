package org.fujizuka.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fujizuka.cli.shell.Call;
import org.fujizuka.cli.shell.StandIns;
import org.fujizuka.cluster.internal.Ending;
import org.fujizuka.cluster.internal.JobRun;
import org.fujizuka.config.Area;
import org.fujizuka.config.BadInput;
import org.fujizuka.config.ByteText;
import org.fujizuka.storage.Place;
import org.fujizuka.storage.job.CommonFiles;

/** Carries out the script's calls of {@code llio_transfer} and {@code dir_transfer}. */
final class Transfers {
  private static final int MOST_FILES = 100_000;

  private final JobRun run;
  private final JobPlace place;

  Transfers(JobPlace place) {
    this.place = place;
    run = place.run();
  }

  void call(Call call, Consumer<Ending> then) {
    run.pauseWriteBack();
    try {
      boolean directories = call.command().equals(StandIns.DIR_TRANSFER);
      Map<Boolean, List<String>> words =
          call.arguments().stream()
              .collect(Collectors.partitioningBy(word -> word.startsWith("-")));
      List<String> options = requireNonNull(words.get(true));
      List<String> names = requireNonNull(words.get(false));
      if (names.isEmpty()
          || !options.stream()
              .allMatch(
                  option -> option.equals("--purge") || (directories && option.equals("-p")))) {
        throw new BadInput(
            "usage: "
                + call.command()
                + " [--purge] "
                + (directories ? "DIRECTORY..." : "FILE..."));
      }
      List<Place> places =
          names.stream()
              .filter(
                  name ->
                      place.standing().substitute(name).isEmpty()
                          || Files.exists(place.paths().file(call.directory(), name)))
              .map(name -> run.storage().placeOf(call.directory(), name))
              .flatMap(each -> directories ? filesIn(each).stream() : Stream.of(each))
              .distinct()
              .toList();
      CommonFiles common = run.storage().common();
      CommonFiles.Verdict verdict =
          options.isEmpty() ? common.transfer(places) : common.purge(places, run.floor().nowPs());
      place.standIns().protect(common.paths());
      Ending own =
          verdict.complaints().isEmpty()
              ? Ending.COMPLETED
              : Ending.failed(String.join("\n", verdict.complaints()));
      if (verdict.copied().isEmpty()) {
        then.accept(own);
      } else {
        run.spread(verdict.copied(), ending -> then.accept(ending.killsJob() ? ending : own));
      }
    } catch (BadInput | InvalidPathException mistake) {
      then.accept(Ending.failed(String.valueOf(mistake.getMessage())));
    }
    run.resumeWriteBack();
  }

  /** What is no directory of the second layer stands for itself, and is judged as a file. */
  private List<Place> filesIn(Place place) {
    Path top = run.storage().host().job().orElseThrow().resolve(place.path());
    if (place.area() != Area.CACHE || !Files.isDirectory(top)) {
      return List.of(place);
    }
    try (Stream<Path> all =
        Files.find(
            top,
            Integer.MAX_VALUE,
            (_, file) -> file.isRegularFile(),
            FileVisitOption.FOLLOW_LINKS)) {
      List<Place> files =
          all.limit(MOST_FILES + 1L)
              .sorted()
              .map(file -> run.storage().placeOf(top, ByteText.of(file)))
              .toList();
      if (files.size() > MOST_FILES) {
        throw new BadInput(
            "dir_transfer: "
                + place
                + " has over "
                + MOST_FILES
                + " files. Name a smaller directory.");
      }
      return files;
    } catch (IOException | UncheckedIOException e) {
      throw new BadInput(
          "dir_transfer: cannot read all of "
              + place
              + " ("
              + e.getMessage()
              + "). Name a directory that can be read.");
    }
  }
}
