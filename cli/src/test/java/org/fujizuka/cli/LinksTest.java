package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LinksTest {
  private static final Pattern LINK =
      Pattern.compile("]\\((?!https?:)([^)#\\s]*)(?:#([^)\\s]+))?\\)");

  @Test
  void everyLinkOfTheManualLeadsToAFileAndItsHeading() throws IOException {
    List<Path> pages =
        new ArrayList<>(
            List.of(Workspace.ROOT.resolve("README.md"), Workspace.ROOT.resolve("CHANGELOG.md")));
    try (Stream<Path> files = Files.walk(Workspace.ROOT.resolve("docs"))) {
      files.filter(file -> file.toString().endsWith(".md")).forEach(pages::add);
    }
    List<String> broken = new ArrayList<>();
    int links = 0;
    for (Path page : pages) {
      String prose = Files.readString(page).replaceAll("(?s)```.*?```|`[^`]*`", "");
      for (Matcher link = LINK.matcher(prose); link.find(); links++) {
        Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
        if (!Files.exists(target)
            || (link.group(2) != null && !anchorsOf(target).contains(link.group(2)))) {
          broken.add(Workspace.ROOT.relativize(page) + " " + link.group());
        }
      }
    }
    assertThat(links).isGreaterThan(pages.size());
    assertThat(broken).isEmpty();
  }

  /** The anchors that GitHub makes of a page's headings. */
  private static List<String> anchorsOf(Path page) throws IOException {
    return Files.readAllLines(page).stream()
        .filter(line -> line.matches("#+ .*"))
        .map(
            line ->
                line.replaceFirst("#+ ", "")
                    .toLowerCase(Locale.ROOT)
                    .replaceAll("[^\\w -]", "")
                    .replace(' ', '-'))
        .toList();
  }
}
