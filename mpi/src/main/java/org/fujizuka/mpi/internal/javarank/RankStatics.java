package org.fujizuka.mpi.internal.javarank;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What a program's classes call, once loaded, for the calling rank's own static state. All ranks
 * run one copy of the code. A class's static fields are the instance fields of a holder, of which
 * each rank has one, and its initialiser is a method that each rank runs.
 *
 * <p>The JDK keeps an enum's constants for the whole JVM, so all ranks see the same objects. Each
 * rank constructs a copy of them too, and uses that copy's fields.
 */
@SuppressWarnings("EnumOrdinal") // It only pairs a constant with its copies.
public final class RankStatics {
  /** The suffix of the name of a class's holder. */
  public static final String HOLDER = "$$Statics";

  /** The private method that has a class's initialiser. */
  public static final String INITIALISER = "clinit$rank";

  /**
   * A class with static state.
   *
   * @param index its number among those of its loader
   * @param constants those that all ranks see, by ordinal, if it is an enum
   */
  public record Slot(
      Class<?> type,
      int index,
      Constructor<?> holderMaker,
      MethodHandle initialiser,
      Map<Integer, Enum<?>> constants) {
    /** Returns the calling rank's holder. */
    public Object holder() {
      return RankState.current().holder(this);
    }

    Object newHolder() {
      try {
        return holderMaker.newInstance();
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  /** The base class of an enum's holder. */
  public static class EnumHolder {
    private @Nullable Enum<?>[] copies = new Enum<?>[0];
  }

  private static final Map<ClassLoader, Integer> COUNTS = new WeakHashMap<>();

  private static final ClassValue<Optional<Slot>> SLOTS =
      new ClassValue<>() {
        @Override
        protected Optional<Slot> computeValue(Class<?> type) {
          return type.getModule().isNamed() || type.isArray() ? Optional.empty() : find(type);
        }
      };

  private RankStatics() {}

  private static Optional<Slot> find(Class<?> type) {
    try {
      Class<?> holder = Class.forName(type.getName() + HOLDER, false, type.getClassLoader());
      MethodHandle initialiser =
          MethodHandles.privateLookupIn(type, MethodHandles.lookup())
              .findStatic(type, INITIALISER, MethodType.methodType(void.class));
      int index;
      synchronized (COUNTS) {
        index = COUNTS.merge(type.getClassLoader(), 1, Integer::sum) - 1;
      }
      return Optional.of(
          new Slot(type, index, holder.getConstructor(), initialiser, new ConcurrentHashMap<>()));
    } catch (ClassNotFoundException stateless) {
      return Optional.empty();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(type.getName() + " cannot be loaded", e);
    }
  }

  /** Must be called before a rank's {@code main}. */
  public static void begin() {
    RankState.current().enter();
  }

  public static Slot slot(Class<?> type) {
    return SLOTS.get(type).orElseThrow();
  }

  /** Called after {@code Class.forName}, to initialise the class for the calling rank. */
  public static Class<?> initialised(Class<?> type) {
    for (Class<?> each = type; each != null; each = each.getSuperclass()) {
      if (SLOTS.get(each).map(Slot::holder).isPresent()) {
        break;
      }
    }
    return type;
  }

  public static Class<?> forName(String name, boolean initialise, ClassLoader loader)
      throws ClassNotFoundException {
    Class<?> type = Class.forName(name, initialise, loader);
    return initialise ? initialised(type) : type;
  }

  /** Records an enum constant that the calling rank has constructed, and returns the shared one. */
  public static Enum<?> shared(Enum<?> made) {
    Slot slot = slot(made.getDeclaringClass());
    EnumHolder holder = (EnumHolder) slot.holder();
    if (made.ordinal() >= holder.copies.length) {
      holder.copies = Arrays.copyOf(holder.copies, 2 * made.ordinal() + 1);
    }
    if (holder.copies[made.ordinal()] == null) {
      holder.copies[made.ordinal()] = made;
    }
    return slot.constants().computeIfAbsent(made.ordinal(), _ -> made);
  }

  /** Returns the calling rank's copy of an enum constant, which has that rank's fields. */
  public static Enum<?> own(Enum<?> constant) {
    EnumHolder holder = (EnumHolder) slot(constant.getDeclaringClass()).holder();
    return requireNonNull(holder.copies[constant.ordinal()]);
  }

  /** For reflection: returns the holder's field that replaces a static field. */
  public static Field moved(Field field) {
    if (!Modifier.isStatic(field.getModifiers())) {
      return field;
    }
    try {
      Optional<Slot> slot = SLOTS.get(field.getDeclaringClass());
      return slot.isEmpty()
          ? field
          : slot.get().holderMaker().getDeclaringClass().getField(field.getName());
    } catch (NoSuchFieldException constant) {
      return field;
    }
  }

  /** For reflection: returns the object that has the calling rank's value of a field. */
  public static @Nullable Object owner(Field field, @Nullable Object given) {
    if (Modifier.isStatic(field.getModifiers())) {
      return SLOTS.get(field.getDeclaringClass()).map(Slot::holder).orElse(given);
    }
    return given instanceof Enum<?> constant && SLOTS.get(constant.getDeclaringClass()).isPresent()
        ? own(constant)
        : given;
  }
}
