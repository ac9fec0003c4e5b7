package org.fujizuka.tools.report.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A part of the report that is text and tables, which the page draws by itself. Each method adds a
 * block and returns this section. Every string is shown as it is, so a user's text needs no
 * escaping. {@link Numbers} formats seconds, fractions and counts.
 */
record Section(String title, List<Block> blocks) {
  /** The kinds that {@code blocks} in report.js draws. */
  enum Kind {
    HEADING,
    NOTE,
    PARAGRAPH,
    TABLE
  }

  /**
   * One element of a section.
   *
   * @param texts a table's rows, or else one row. In a paragraph, every second text is code
   */
  record Block(Kind kind, List<List<String>> texts) {}

  /** A section that stays empty is left off the page. */
  Section(String title) {
    this(title, new ArrayList<>());
  }

  /** Adds a heading within the section. */
  Section heading(String text) {
    return add(Kind.HEADING, List.of(List.of(text)));
  }

  /** Adds small grey text, such as how to read a table. */
  Section note(String text) {
    return add(Kind.NOTE, List.of(List.of(text)));
  }

  /** Adds a paragraph. */
  Section text(String text) {
    return add(Kind.PARAGRAPH, List.of(List.of(text)));
  }

  /** Adds a paragraph in which every second text is set as code. */
  Section textWithCode(String... texts) {
    return add(Kind.PARAGRAPH, List.of(List.of(texts)));
  }

  /** Adds a table, unless it has no rows. */
  Section table(List<String> header, List<List<String>> rows) {
    if (rows.stream().anyMatch(row -> row.size() != header.size())) {
      throw new IllegalArgumentException("every row needs a cell for each of " + header);
    }
    return rows.isEmpty()
        ? this
        : add(Kind.TABLE, Stream.concat(Stream.of(header), rows.stream()).toList());
  }

  private Section add(Kind kind, List<List<String>> texts) {
    blocks.add(new Block(kind, texts));
    return this;
  }
}
