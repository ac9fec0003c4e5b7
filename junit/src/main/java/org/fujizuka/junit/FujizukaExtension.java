package org.fujizuka.junit;

import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.opentest4j.TestAbortedException;

/**
 * Gives a {@link JobDirectory} to each test, and to each {@code @BeforeAll} method, that has one as
 * a parameter. The directory is removed afterwards. If a test fails it is kept, and the failure
 * names it.
 *
 * {@snippet :
 * void theSolverFits(JobDirectory jobs) {
 *   jobs.copyIn(Path.of("src/solver.f90")).compile("mpifrtpx", "-o", "solver", "solver.f90");
 *   assertThatJob(jobs.onNodes("4x6x4:torus").runCommand("./solver"))
 *       .fits()
 *       .doesNotHang()
 *       .takesLessThan(Duration.ofMinutes(5));
 * }
 * }
 */
public final class FujizukaExtension
    implements ParameterResolver, AfterEachCallback, AfterAllCallback {
  private static final ExtensionContext.Namespace NAMESPACE =
      ExtensionContext.Namespace.create(FujizukaExtension.class);

  private record Held(JobDirectory directory, AtomicBoolean kept) {}

  /** JUnit calls this. */
  public FujizukaExtension() {}

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == JobDirectory.class;
  }

  @Override
  public JobDirectory resolveParameter(ParameterContext parameter, ExtensionContext context) {
    // A store also finds its parents' values, so the key tells a test's directory from its class's.
    return context
        .getStore(NAMESPACE)
        .getOrComputeIfAbsent(
            context.getUniqueId(),
            _ -> new Held(JobDirectory.create(), new AtomicBoolean()),
            Held.class)
        .directory();
  }

  @Override
  public void afterEach(ExtensionContext context) {
    finish(context);
  }

  @Override
  public void afterAll(ExtensionContext context) {
    finish(context);
  }

  private static void finish(ExtensionContext context) {
    context
        .getExecutionException()
        .filter(thrown -> !(thrown instanceof TestAbortedException))
        .ifPresent(failure -> keep(context, failure));
    heldBy(context).filter(held -> !held.kept().get()).ifPresent(held -> held.directory().remove());
  }

  /** The test may have run its jobs in its class's directory, so that is kept too. */
  private static void keep(ExtensionContext context, Throwable failure) {
    heldBy(context)
        .ifPresent(
            held -> {
              held.kept().set(true);
              held.directory().keep();
              failure.addSuppressed(new KeptFiles(held.directory().path()));
            });
    context.getParent().ifPresent(parent -> keep(parent, failure));
  }

  private static Optional<Held> heldBy(ExtensionContext context) {
    return Optional.ofNullable(context.getStore(NAMESPACE).get(context.getUniqueId(), Held.class));
  }

  /** A note on a failure, which needs no stack trace. */
  private static final class KeptFiles extends RuntimeException {
    KeptFiles(Path directory) {
      super("the jobs' files are kept in " + directory, null, false, false);
    }
  }
}
