package org.fujizuka.runtime.batch;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The static variables and arrays of the class in which a scenario's program is written. Its ranks
 * share them, which processes would not, so a change to one is worth a warning.
 */
final class SharedStatics {
  private final Map<Field, Integer> hashes = new LinkedHashMap<>();

  /** Remembers the fields' present values. */
  SharedStatics(Class<?> program) {
    Class<?> home = program.isHidden() ? program.getNestHost() : program;
    Arrays.stream(home.getDeclaredFields())
        .filter(field -> Modifier.isStatic(field.getModifiers()) && !field.isSynthetic())
        .filter(field -> field.getType().isArray() || field.getType().isPrimitive())
        .filter(Field::trySetAccessible)
        .forEach(field -> hashes.put(field, hashOf(field)));
  }

  private static int hashOf(Field field) {
    try {
      return Arrays.deepHashCode(new Object[] {field.get(null)});
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  void warnOfChanges(Consumer<String> warnings) {
    hashes.forEach(
        (field, hash) -> {
          if (hash != hashOf(field)) {
            warnings.accept(
                "ranks changed the static field "
                    + field.getDeclaringClass().getSimpleName()
                    + "."
                    + field.getName()
                    + ", which a scenario's ranks all share. Keep a rank's state in local"
                    + " variables, or run the program with mpiexec.");
          }
        });
  }
}
