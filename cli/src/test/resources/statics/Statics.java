import java.io.ByteArrayInputStream;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Mpi;
import org.fujizuka.mpi.Op;

/** Each rank changes every kind of static state, waits for the others, and prints what it has. */
public class Statics {
  static final Mpi MPI = Mpi.init();
  static final int RANK = MPI.world().rank();
  static final double[] SUM = {0};
  static final List<String> ORDER = new ArrayList<>();
  static final ThreadLocal<Integer> LOCAL = ThreadLocal.withInitial(() -> -1);
  static final Map<Integer, Integer> CACHE = new HashMap<>();
  static final IntUnaryOperator MEMO = key -> CACHE.computeIfAbsent(key, _ -> RANK);
  private static long counter = 10;
  private static int combined;

  interface Table {
    int[] CELLS = {0};
  }

  static class Base implements Table {
    static double inherited;

    static {
      ORDER.add("base");
    }
  }

  static class Derived extends Base {
    static {
      ORDER.add("derived");
    }

    Derived(boolean added) {}
  }

  static class Registered {
    static {
      ORDER.add("named");
    }
  }

  static class Broken {
    static int value = 1 / (RANK - 1);
  }

  enum Phase {
    EARLY(1),
    LATE(2) {
      long own = RANK;

      @Override
      long weight() {
        return own + calls;
      }
    };

    final List<Integer> seen = new ArrayList<>();
    long calls;

    Phase(int calls) {
      this.calls = calls;
      Index.ALL.add(this);
    }

    long weight() {
      return calls;
    }
  }

  static class Index {
    static final List<Phase> ALL = new ArrayList<>();
  }

  static void order() throws Exception {
    new Derived(ORDER.add("argument"));
    Class.forName("Statics$Registered");
    for (int i = 0; i < 2; i++) {
      try {
        ORDER.add("" + Broken.value);
      } catch (LinkageError e) {
        ORDER.add(e.getClass().getSimpleName());
      }
    }
  }

  public static void main(String[] args) throws Exception {
    Comm world = MPI.world();
    order();
    SUM[0] += RANK;
    counter += RANK;
    Derived.CELLS[0] += RANK;
    Derived.inherited += RANK;
    LOCAL.set(RANK);
    MEMO.applyAsInt(7);
    Phase.valueOf("EARLY").calls += RANK;
    EnumSet.allOf(Phase.class).forEach(phase -> phase.seen.add(RANK));
    System.setProperty("own", "" + RANK);
    System.setIn(new ByteArrayInputStream(new byte[] {(byte) RANK}));
    Field field = Statics.class.getDeclaredField("counter");
    field.setLong(null, field.getLong(null) + 100);
    tally.Tally.add(RANK);
    world.barrier();

    world.allreduce(Buffer.IN_PLACE, Buffer.of(SUM), Op.SUM);
    Thread thread = new Thread(() -> counter += 1000);
    thread.start();
    thread.join();
    int[] large = new int[1 << 18];
    large[0] = 1;
    Op add =
        Op.of(
            true,
            (in, inOut) -> {
              combined |= 1 << RANK;
              for (long i = 0; i < in.byteSize() / 4; i++) {
                int sum =
                    in.getAtIndex(ValueLayout.JAVA_INT, i)
                        + inOut.getAtIndex(ValueLayout.JAVA_INT, i);
                inOut.setAtIndex(ValueLayout.JAVA_INT, i, sum);
              }
            });
    world.allreduce(Buffer.IN_PLACE, Buffer.of(large), add);
    Function<String, String> property = System::getProperty;
    System.out.println(ORDER);
    System.out.println(
        List.of(SUM[0], counter, Table.CELLS[0], Base.inherited, LOCAL.get(), MEMO.applyAsInt(7)));
    System.out.println(
        List.of(
            Phase.EARLY.weight(),
            Phase.LATE.weight(),
            Phase.LATE.seen,
            Index.ALL.equals(List.of(Phase.values())),
            Phase.class.getField("LATE").get(null) == Phase.LATE,
            switch (Phase.LATE) {
              case EARLY -> "early";
              case LATE -> "late";
            }));
    System.out.println(
        List.of(
            property.apply("own"),
            Integer.getInteger("own"),
            System.in.read(),
            tally.Tally.total(),
            IntStream.range(0, 1000).parallel().map(_ -> RANK).sum(),
            CompletableFuture.supplyAsync(() -> RANK).get(),
            large[0],
            combined & ~(1 << RANK)));
    MPI.close();
  }
}
