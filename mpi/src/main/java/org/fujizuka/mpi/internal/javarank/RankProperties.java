package org.fujizuka.mpi.internal.javarank;

import java.util.Properties;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Takes the place of the JDK's methods for system properties, under their names. A rank reads the
 * JVM's until it may change them, and then has a copy.
 */
public final class RankProperties {
  private RankProperties() {}

  public static Properties getProperties() {
    RankState state = RankState.current();
    synchronized (state) {
      Properties own = state.properties;
      if (own == null) {
        own = (Properties) System.getProperties().clone();
        state.properties = own;
      }
      return own;
    }
  }

  public static void setProperties(@Nullable Properties properties) {
    RankState.current().properties = properties;
  }

  public static @Nullable String getProperty(String name) {
    RankState state = RankState.find();
    Properties own = state == null ? null : state.properties;
    return own == null ? System.getProperty(name) : own.getProperty(name);
  }

  public static @Nullable String getProperty(String name, @Nullable String otherwise) {
    String value = getProperty(name);
    return value == null ? otherwise : value;
  }

  public static @Nullable String setProperty(String name, String value) {
    return (String) getProperties().setProperty(name, value);
  }

  public static @Nullable String clearProperty(String name) {
    return (String) getProperties().remove(name);
  }

  public static boolean getBoolean(@Nullable String name) {
    return Boolean.TRUE.equals(parsed(name, Boolean::valueOf, false));
  }

  public static @Nullable Integer getInteger(@Nullable String name) {
    return parsed(name, Integer::decode, null);
  }

  public static @Nullable Integer getInteger(@Nullable String name, int otherwise) {
    return parsed(name, Integer::decode, otherwise);
  }

  public static @Nullable Integer getInteger(@Nullable String name, @Nullable Integer otherwise) {
    return parsed(name, Integer::decode, otherwise);
  }

  public static @Nullable Long getLong(@Nullable String name) {
    return parsed(name, Long::decode, null);
  }

  public static @Nullable Long getLong(@Nullable String name, long otherwise) {
    return parsed(name, Long::decode, otherwise);
  }

  public static @Nullable Long getLong(@Nullable String name, @Nullable Long otherwise) {
    return parsed(name, Long::decode, otherwise);
  }

  private static <T> @Nullable T parsed(
      @Nullable String name, Function<String, T> parser, @Nullable T otherwise) {
    String text = name == null || name.isEmpty() ? null : getProperty(name);
    try {
      return text == null ? otherwise : parser.apply(text);
    } catch (NumberFormatException notANumber) {
      return otherwise;
    }
  }
}
