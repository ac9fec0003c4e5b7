package org.fujizuka.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class FiberTest {
  private record Program() implements Fiber.Owner {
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
    Program program = new Program();
    List<Object> seen = new ArrayList<>();
    Fiber fiber =
        new Fiber(
            program,
            () -> {
              seen.add("before");
              Fiber.pause();
              seen.add(Fiber.owner(Program.class));
            });
    fiber.run();
    seen.add(Fiber.owner(Program.class));
    fiber.run();
    assertThat(seen).containsExactly("before", null, program);
    assertThat(fiber.isDone()).isTrue();
  }

  @Test
  void aPauseInAStaticInitialiserThrowsTheOwnersException() {
    Fiber fiber = new Fiber(new Program(), PausesWhileInitialised::new);
    assertThatThrownBy(fiber::run).rootCause().hasMessageStartingWith("in a static initialiser");
  }
}
