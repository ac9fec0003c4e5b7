package org.fujizuka.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class FiberTest {
  private record Process() implements Fiber.Owner {
    @Override
    public RuntimeException cannotBlock(String where) {
      return new IllegalStateException(where);
    }
  }

  private static final class PausesWhileInitialised {
    static {
      Fiber.pause();
    }
  }

  @Test
  void aFiberGoesOnWhereItPausedAndKnowsItsOwner() {
    Process process = new Process();
    List<Object> seen = new ArrayList<>();
    Fiber fiber =
        new Fiber(
            process,
            () -> {
              seen.add("before");
              Fiber.pause();
              seen.add(Fiber.owner(Process.class));
            });
    fiber.run();
    seen.add(Fiber.owner(Process.class));
    fiber.run();
    assertThat(seen).containsExactly("before", null, process);
    assertThat(fiber.isDone()).isTrue();
  }

  @Test
  void aPauseInAStaticInitialiserThrowsTheOwnersException() {
    Fiber fiber = new Fiber(new Process(), PausesWhileInitialised::new);
    assertThatThrownBy(fiber::run).rootCause().hasMessageStartingWith("in a static initialiser");
  }
}
