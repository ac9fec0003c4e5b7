package org.fujizuka.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.methods;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final List<String> MODULES =
      List.of(
          "config",
          "jobs",
          "protocol",
          "actors",
          "storage",
          "mpi",
          "bridge",
          "workloads",
          "runtime",
          "cluster",
          "tools",
          "cli");
  private static final String[] PUBLIC_API = {
    "org.fujizuka.mpi", "org.fujizuka.cluster", "org.fujizuka.mpi.acp"
  };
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
  void onlyTheEngineKnowsPekko() {
    noClasses()
        .that()
        .resideOutsideOfPackages(packages(List.of("actors", "runtime", "cluster")))
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.apache.pekko..")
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
        JavaClass.Predicates.resideOutsideOfPackages(
            "java..", "", PUBLIC_API[0], PUBLIC_API[1], PUBLIC_API[2]);
    methods()
        .that()
        .arePublic()
        .and()
        .areDeclaredInClassesThat()
        .arePublic()
        .and()
        .areDeclaredInClassesThat()
        .resideInAnyPackage(PUBLIC_API)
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
