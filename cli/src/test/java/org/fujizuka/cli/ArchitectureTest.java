package org.fujizuka.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.methods;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.domain.properties.HasName;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.fujizuka.cluster.Internals;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final List<String> MODULES =
      List.of(
          "kernel",
          "config",
          "jobs",
          "protocol",
          "actors",
          "storage",
          "mpi",
          "compute",
          "bridge",
          "replay",
          "workloads",
          "runtime",
          "cluster",
          "tools",
          "junit",
          "cli");
  private static final String[] PUBLIC_API =
      Stream.of(
              "mpi",
              "mpi.acp",
              "cluster",
              "tools.calibrate",
              "tools.check",
              "tools.compare",
              "tools.map",
              "tools.repeat",
              "tools.report",
              "tools.scale",
              "tools.tune",
              "tools.validate",
              "junit")
          .map(name -> "org.fujizuka." + name)
          .toArray(String[]::new);
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("org.fujizuka");

  private static String[] packages(List<String> modules) {
    return modules.stream().map(module -> "org.fujizuka." + module + "..").toArray(String[]::new);
  }

  @Test
  void aModuleUsesOnlyThoseBeforeIt() {
    for (int i = 1; i < MODULES.size(); i++) {
      noClasses()
          .that()
          .resideInAnyPackage(packages(MODULES.subList(0, i)))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packages(MODULES.subList(i, MODULES.size())))
          .check(PRODUCT);
    }
    noClasses().should().resideOutsideOfPackages(packages(MODULES)).check(PRODUCT);
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("org.fujizuka.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void onlyTheEngineKnowsPekko() {
    noClasses()
        .that()
        .resideOutsideOfPackages(packages(List.of("kernel", "actors", "cluster")))
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.apache.pekko..")
        .check(PRODUCT);
  }

  @Test
  void onePackageTouchesPekkosInternals() {
    DescribedPredicate<JavaClass> internals =
        JavaClass.Predicates.resideInAnyPackage(
                "org.apache.pekko..internal..", "org.apache.pekko.dispatch..")
            .or(
                HasName.Predicates.nameMatching(
                    "org.apache.pekko.actor.(\\w*Cell|\\w+ActorRef\\w*|ActorRefWithCell)"))
            // This one is public API, which a shard allocation strategy needs.
            .and(DescribedPredicate.not(JavaClass.Predicates.simpleName("Futures")));
    noClasses()
        .that()
        .resideOutsideOfPackage("org.fujizuka.kernel.pekko")
        .should()
        .dependOnClassesThat(internals)
        .check(PRODUCT);
  }

  @Test
  void onlyTheCommandLineParsesArguments() {
    noClasses()
        .that()
        .resideOutsideOfPackage("org.fujizuka.cli..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("picocli..")
        .check(PRODUCT);
  }

  @Test
  void theCommandLineRunsJobsOnlyThroughTheApi() {
    noClasses()
        .that()
        .resideInAPackage("org.fujizuka.cli..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            packages(
                List.of(
                    "kernel",
                    "actors",
                    "mpi",
                    "runtime.job",
                    "runtime.batch",
                    "tools.report.internal")))
        .check(PRODUCT);
  }

  @Test
  void workloadsUseThePublicApiAlone() {
    noClasses()
        .that()
        .resideInAPackage("org.fujizuka.workloads..")
        .should()
        .dependOnClassesThat()
        .resideOutsideOfPackages(
            "java..",
            "org.jspecify..",
            "org.fujizuka.mpi",
            "org.fujizuka.mpi.acp",
            "org.fujizuka.workloads..")
        .check(PRODUCT);
  }

  @Test
  void thePublicApiShowsNoInternalType() {
    DescribedPredicate<JavaClass> internal =
        JavaClass.Predicates.resideOutsideOfPackages(PUBLIC_API)
            .and(JavaClass.Predicates.resideOutsideOfPackages("java..", "", "org.junit.."))
            .or(DescribedPredicate.not(HasModifiers.Predicates.modifier(JavaModifier.PUBLIC)));
    methods()
        .that()
        .arePublic()
        .and()
        .areDeclaredInClassesThat()
        .arePublic()
        .and()
        .areDeclaredInClassesThat()
        .resideInAnyPackage(PUBLIC_API)
        .and()
        .areNotDeclaredIn(Internals.class)
        .should()
        .notHaveRawReturnType(internal)
        .andShould()
        .notHaveRawParameterTypes(DescribedPredicate.anyElementThat(internal).forSubtype())
        .check(PRODUCT);
  }

  @Test
  void oneClassKnowsContinuations() {
    noClasses()
        .that()
        .haveNameNotMatching(".*\\.Fiber")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("jdk.internal..")
        .check(PRODUCT);
  }

  @Test
  void theModelNeverReadsTheWallClock() {
    noClasses()
        .that()
        .resideInAnyPackage(packages(List.of("actors", "storage", "mpi", "bridge", "workloads")))
        // It bounds how long the emulator watches a process of the host.
        .and()
        .resideOutsideOfPackage("org.fujizuka.bridge.process")
        .should()
        .callMethod(System.class, "nanoTime")
        .orShould()
        .callMethod(System.class, "currentTimeMillis")
        .check(PRODUCT);
  }
}
