package org.fujizuka.mpi.internal.javarank;

import static java.util.Objects.requireNonNull;

import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import org.fujizuka.kernel.Fiber;
import org.fujizuka.mpi.MpiException;
import org.jspecify.annotations.Nullable;

/**
 * What a Java process has to itself, for one rank: its classes' static fields, its system
 * properties and its {@code System.in}. The threads that the rank starts share it.
 */
public final class RankState {
  private static final Object[] NONE = {};

  private static final ThreadLocal<@Nullable RankState> INHERITED = new InheritableThreadLocal<>();

  /** A class whose initialiser is running on a thread, or has failed if there is none. */
  private record Unfinished(int index, Object holder, @Nullable Thread thread) {}

  /** The holders of the classes that are initialised. It is copied for each change. */
  private volatile @Nullable Object[] holders = NONE;

  private @Nullable List<Unfinished> unfinished;
  volatile @Nullable Properties properties;
  volatile @Nullable InputStream input;

  /**
   * Makes this the state of the current thread and of the threads that it starts. A user operation
   * needs that, because a collective may call it while the fiber is suspended.
   */
  public void enter() {
    INHERITED.set(this);
  }

  static @Nullable RankState find() {
    JavaRank rank = Fiber.owner(JavaRank.class);
    return rank == null ? INHERITED.get() : rank.state();
  }

  static RankState current() {
    RankState state = find();
    if (state == null) {
      throw new MpiException(
          "the thread "
              + Thread.currentThread().getName()
              + " serves all ranks, so it has no static fields or properties of one. Do the work"
              + " in main's thread, or in a thread or a pool that the rank makes");
    }
    return state;
  }

  /**
   * Returns the holder of a class's static fields. It first initialises the class, if this rank has
   * not.
   */
  Object holder(RankStatics.Slot slot) {
    Object holder = finished(slot.index());
    return holder != null ? holder : initialise(slot);
  }

  private @Nullable Object finished(int index) {
    @Nullable Object[] now = holders;
    return index < now.length ? now[index] : null;
  }

  /**
   * Follows the steps of JLS 12.4.2. No lock is held meanwhile, so an initialiser may wait in MPI.
   */
  private Object initialise(RankStatics.Slot slot) {
    Unfinished own;
    synchronized (this) {
      Object known = awaitOthers(slot);
      if (known != null) {
        return known;
      }
      own = new Unfinished(slot.index(), slot.newHolder(), Thread.currentThread());
      unfinished = unfinished == null ? new ArrayList<>() : unfinished;
      unfinished.add(own);
    }
    boolean succeeded = false;
    try {
      slot.initialiser().invokeExact();
      succeeded = true;
      return own.holder();
    } catch (Error error) {
      throw error;
    } catch (Throwable thrown) {
      throw new ExceptionInInitializerError(thrown);
    } finally {
      finish(own, succeeded);
    }
  }

  private @Nullable Object awaitOthers(RankStatics.Slot slot) {
    boolean interrupted = false;
    try {
      for (Unfinished begun = begun(slot); begun != null; begun = begun(slot)) {
        if (begun.thread() == null) {
          throw new NoClassDefFoundError("Could not initialize class " + slot.type().getName());
        } else if (Thread.currentThread().equals(begun.thread())) {
          return begun.holder();
        }
        try {
          wait();
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
      return finished(slot.index());
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private @Nullable Unfinished begun(RankStatics.Slot slot) {
    if (unfinished != null) {
      for (Unfinished each : unfinished) {
        if (each.index() == slot.index()) {
          return each;
        }
      }
    }
    return null;
  }

  private synchronized void finish(Unfinished own, boolean succeeded) {
    List<Unfinished> rest = requireNonNull(unfinished);
    rest.remove(own);
    if (succeeded) {
      @Nullable Object[] more = Arrays.copyOf(holders, Math.max(holders.length, own.index() + 1));
      more[own.index()] = own.holder();
      holders = more;
    } else {
      rest.add(new Unfinished(own.index(), own.holder(), null));
    }
    unfinished = rest.isEmpty() ? null : rest;
    notifyAll();
  }
}
