package org.fujizuka.config.input;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ByteTextTest {
  @Property(seed = "1", tries = 300)
  void anyBytesComeBack(@ForAll byte[] bytes) {
    assertThat(ByteText.bytes(ByteText.of(bytes))).isEqualTo(bytes);
  }

  @Test
  void utf8IsPlainTextAndAPathKeepsOtherBytes() {
    assertThat(ByteText.of(ByteText.bytes("富岳𠮷"))).isEqualTo("富岳𠮷");
    String name = ByteText.of("/a b+%/結果".getBytes(Charset.forName("Shift_JIS")));
    assertThat(ByteText.of(ByteText.path(name))).isEqualTo(name);
    assertThat(ByteText.path(name.substring(1)).isAbsolute()).isFalse();
  }
}
