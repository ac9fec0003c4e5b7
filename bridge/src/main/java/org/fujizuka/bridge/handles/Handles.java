package org.fujizuka.bridge.handles;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.Map;
import org.fujizuka.mpi.Group;
import org.jspecify.annotations.Nullable;

/**
 * Maps a process's handles to objects. All kinds share one range of numbers, and 0 is the null
 * handle of every kind.
 */
public final class Handles {
  /**
   * Predefined handles are below this. The process numbers its deferred requests itself, from
   * {@link #END} on.
   */
  private static final int FIRST = 1 << 16;

  private static final int END = 1 << 30;
  private static final Map<Class<?>, String> ERRORS =
      Map.of(
          CommObject.class,
          "COMM",
          TypeObject.class,
          "TYPE",
          Group.class,
          "GROUP",
          OpObject.class,
          "OP",
          RequestObject.class,
          "REQUEST",
          WindowObject.class,
          "WIN",
          FileObject.class,
          "FILE",
          InfoObject.class,
          "INFO",
          Keyval.class,
          "KEYVAL");

  private final Int2ObjectMap<Object> objects = new Int2ObjectOpenHashMap<>();
  private int next = FIRST;

  public static boolean isPredefined(long handle) {
    return handle < FIRST;
  }

  /** Returns a handle that is not in use. */
  public int reserve() {
    do {
      next = next + 1 == END ? FIRST : next + 1;
    } while (objects.containsKey(next));
    return next;
  }

  public int add(Object object) {
    int handle = reserve();
    put(handle, object);
    return handle;
  }

  public void put(int handle, Object object) {
    objects.put(handle, object);
    if (object instanceof MpiObject owner) {
      owner.handle = handle;
    }
  }

  public void remove(int handle) {
    objects.remove(handle);
  }

  public <T> @Nullable T find(Class<T> kind, long handle) {
    Object object = handle == (int) handle ? objects.get((int) handle) : null;
    if (object == null && handle > 0 && isPredefined(handle)) {
      object = PredefinedObjects.make((int) handle);
      if (object != null) {
        put((int) handle, object);
      }
    }
    return kind.isInstance(object) ? kind.cast(object) : null;
  }

  /**
   * Returns the object of a handle, or throws the MPI error of its kind, which names {@code
   * parameter}.
   */
  public <T> T get(Class<T> kind, long handle, String parameter) {
    T object = find(kind, handle);
    if (object == null) {
      throw MpiErrors.of(
          ERRORS.getOrDefault(kind, "ARG"),
          parameter
              + (handle == 0 ? " is the null handle" : " is no such handle, or has been freed"),
          "Check the arguments and their order");
    }
    return object;
  }
}
