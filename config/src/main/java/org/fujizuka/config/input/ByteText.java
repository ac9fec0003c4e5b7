package org.fujizuka.config.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.file.Path;
import java.util.HexFormat;

/**
 * Converts file names and arguments, which are bytes and need not be UTF-8, to strings and back. An
 * invalid byte becomes a lone surrogate, as in Python, so that different names stay different.
 */
public final class ByteText {
  private static final int ESCAPES = 0xdc00;

  private ByteText() {}

  public static String of(byte[] bytes) {
    CharsetDecoder decoder = UTF_8.newDecoder();
    ByteBuffer in = ByteBuffer.wrap(bytes);
    CharBuffer out = CharBuffer.allocate(bytes.length);
    while (decoder.decode(in, out, true).isError()) {
      out.put((char) (ESCAPES | Byte.toUnsignedInt(in.get())));
    }
    return out.flip().toString();
  }

  public static byte[] bytes(String text) {
    if (text.codePoints().noneMatch(ByteText::isEscape)) {
      return text.getBytes(UTF_8);
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    text.codePoints()
        .forEach(
            point ->
                out.writeBytes(
                    isEscape(point)
                        ? new byte[] {(byte) point}
                        : Character.toString(point).getBytes(UTF_8)));
    return out.toByteArray();
  }

  /** The JDK keeps a path's invalid bytes, but exposes them only through its URI. */
  public static String of(Path path) {
    String text = path.toString();
    if (text.indexOf('\ufffd') < 0) {
      return text;
    }
    String raw =
        path.toAbsolutePath().toUri().getRawPath().replace("+", "%2B").replaceFirst("(.)/$", "$1");
    return of(URLDecoder.decode(raw, ISO_8859_1).getBytes(ISO_8859_1));
  }

  public static Path path(String text) {
    if (text.codePoints().noneMatch(ByteText::isEscape)) {
      return Path.of(text);
    }
    String raw = HexFormat.of().withPrefix("%").formatHex(bytes(text)).replace("%2f", "/");
    Path whole = Path.of(URI.create("file:///" + raw.replaceFirst("^/+", "")));
    return text.startsWith("/") ? whole : whole.subpath(0, whole.getNameCount());
  }

  private static boolean isEscape(int point) {
    return (point & ~0x7f) == (ESCAPES | 0x80);
  }
}
