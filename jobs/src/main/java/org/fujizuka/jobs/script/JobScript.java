package org.fujizuka.jobs.script;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.input.FileErrors;
import org.fujizuka.jobs.input.Findings;
import org.fujizuka.jobs.pjsub.PjsubOptions;

/**
 * A job script's text, its shell and its {@code #PJM} lines.
 *
 * @param body the bytes to run: the file's, less a byte-order mark and the CR of each CRLF
 * @param cleaned whether the body differs from the file
 * @param shell the command of the first line, to which the script's path is added
 */
public record JobScript(
    Path path, byte[] body, boolean cleaned, List<String> shell, List<Directive> directives) {
  /** The words of one {@code #PJM} line, with quotes and the comment removed. */
  public record Directive(int line, List<String> words) {}

  public static final Path STANDARD_INPUT = Path.of("/dev/stdin");

  private static final int MAX_BYTES = 16 << 20;
  private static final int MAX_DIRECTIVES = 1000;
  private static final int MAX_DIRECTIVE_CHARS = 4096;
  public static final String PREFIX = "#PJM";
  private static final Pattern RANK_COUNT = Pattern.compile("\\s--?(n|np|c|vcoordfile)\\s");

  public static JobScript read(Path path, Findings findings) {
    return read(path, List.of(), findings);
  }

  /** {@code options} are the command line's, which may name another prefix than {@code #PJM}. */
  public static JobScript read(Path path, List<String> options, Findings findings) {
    byte[] bytes = bytesOf(path);
    // Latin-1 keeps every byte, whatever the encoding of the script's comments and strings.
    String raw = new String(bytes, StandardCharsets.ISO_8859_1);
    String clean = raw.replaceFirst("^\u00ef\u00bb\u00bf", "").replace("\r\n", "\n");
    if (clean.indexOf('\0') >= 0 || (clean.indexOf('\r') >= 0 && clean.indexOf('\n') < 0)) {
      throw new BadInput(
          "the script is not plain text: it is binary or UTF-16, or its lines end in CR alone. Save"
              + " it as UTF-8 with LF line ends.");
    }
    boolean cleaned = clean.length() != raw.length();
    if (cleaned) {
      findings.warn(
          1,
          "the script has CRLF line ends or a byte-order mark. They are dropped here, but Fugaku's"
              + " shell trips on them: run dos2unix on it.");
    }
    byte[] body = clean.getBytes(StandardCharsets.ISO_8859_1);
    String text = new String(body, StandardCharsets.UTF_8);
    String prefix = PjsubOptions.argumentIn(options, "-C").orElse(PREFIX);
    return new JobScript(path, body, cleaned, shell(text), directives(text, prefix, findings));
  }

  /** Returns the script of an interactive job that has none: a shell on the terminal. */
  public static JobScript prompt() {
    // A start-up file could take the stand-ins off the PATH. Errors are shown only from the first
    // prompt on, since bash begins by complaining that it has no job control.
    String text =
        """
        export PS1='[$PJM_JOBID \\W]\\$ ' PROMPT_COMMAND='exec 2>&3 3>&-; unset PROMPT_COMMAND'
        exec bash --norc +m -i 3>&2 2>/dev/null
        """;
    return new JobScript(
        STANDARD_INPUT, text.getBytes(StandardCharsets.UTF_8), false, List.of("bash"), List.of());
  }

  /**
   * Whether an {@code mpiexec} seems to have a {@code -n}, and so may start fewer ranks than
   * allowed.
   */
  public boolean choosesRankCount() {
    return new String(body, StandardCharsets.ISO_8859_1)
        .replace("\\\n", " ")
        .lines()
        .anyMatch(line -> line.contains("mpi") && RANK_COUNT.matcher(line).find());
  }

  /** The job's default name. */
  public String name() {
    return path.equals(STANDARD_INPUT) ? "STDIN" : String.valueOf(path.getFileName());
  }

  private static byte[] bytesOf(Path path) {
    try (InputStream in = Files.newInputStream(path)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new BadInput("the script is over 16 MiB. Move its data to other files.");
      }
      return bytes;
    } catch (IOException e) {
      throw new BadInput(
          "[ERR.] PJM 0020 pjsub File open failed: "
              + path
              + " ("
              + FileErrors.reason(e)
              + "). Give the path of a job script.");
    }
  }

  private static List<String> shell(String text) {
    String first = text.lines().findFirst().orElse("");
    return first.startsWith("#!") && !first.substring(2).isBlank()
        ? List.of(first.substring(2).strip().split("\\s+", 2))
        : List.of("bash");
  }

  private static List<Directive> directives(String text, String prefix, Findings findings) {
    List<Directive> directives = new ArrayList<>();
    boolean header = true;
    int number = 0;
    int seen = 0;
    int hereDocument = 0;
    for (Iterator<String> lines = text.lines().iterator(); lines.hasNext(); ) {
      String line = lines.next();
      String stripped = line.strip();
      number++;
      if (!stripped.regionMatches(true, 0, prefix, 0, prefix.length())) {
        header &= stripped.isEmpty() || stripped.startsWith("#");
        hereDocument = stripped.contains("<<") && !stripped.startsWith("#") ? number : hereDocument;
      } else if (++seen > MAX_DIRECTIVES || line.length() > MAX_DIRECTIVE_CHARS) {
        throw new BadInput(
            number,
            "a script may have "
                + MAX_DIRECTIVES
                + " #PJM lines of "
                + MAX_DIRECTIVE_CHARS
                + " characters each. Shorten them.");
      } else if (hereDocument > 0) {
        findings.warn(
            hereDocument,
            "this here-document has #PJM lines, which count only in the script that it makes. Check"
                + " that one, or pipe it to 'fujizuka check'.");
      } else if (!header) {
        findings.warn(
            number, "this #PJM line follows the first command, so it has no effect. Move it up.");
      } else if (!line.startsWith(prefix)) {
        findings.warn(
            number,
            "this line is only a comment. A directive has "
                + prefix
                + " in capitals at the very start of its line.");
      } else {
        directives.add(new Directive(number, words(line.substring(prefix.length()), number)));
      }
    }
    return List.copyOf(directives);
  }

  /** Splits at spaces outside quotes, up to a comment. */
  public static List<String> words(String text, int line) {
    List<String> words = new ArrayList<>();
    StringBuilder word = new StringBuilder();
    char quote = 0;
    for (char c : (text + " ").toCharArray()) {
      if (quote != 0 && c != quote) {
        word.append(c);
      } else if (c == '"' || c == '\'') {
        quote = quote == 0 ? c : 0;
      } else if (c == '#') {
        break;
      } else if (!Character.isWhitespace(c) && !Character.isSpaceChar(c)) {
        word.append(c);
      } else if (!word.isEmpty()) {
        words.add(word.toString());
        word.setLength(0);
      }
    }
    if (quote != 0) {
      throw new BadInput(line, "the quote " + quote + " is not closed. Close it on the same line.");
    }
    if (!word.isEmpty()) {
      words.add(word.toString());
    }
    return List.copyOf(words);
  }
}
